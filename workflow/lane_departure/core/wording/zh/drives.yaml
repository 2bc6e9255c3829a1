caption:
  warning_tradeoff: 随阈值降低，及时预警率与误报率的变化，越靠左上越好。圆点为工作点，按在验证集上达到水平线的要求确定。所选模型与基线标有 95% 置信区间。
  lead_times: 测试集中每次车道偏离的预警提前量。菱形为中位数及其 95% 置信区间，虚线为及时预警所需的提前量。完全没有预警的偏离未画出。
  warning_timelines: 所选模型在测试集上的三个典型案例。及时预警与迟报或漏报各取同类中提前量居中的一例，误报取得分居中的一例。时间 0 为越线时刻或误报开始时刻。
  forecast: 对一个预测时域之后横向偏移的预测误差及其 95% 置信区间，越小越好。

drives:
  name:
    tlc: 越线时间法
    tlc_kalman: 越线时间法（滤波）
    persistence: 保持不变
    constant_velocity: 匀速外推
    ridge: 岭回归
  axis:
    false_alarms: 每小时误报次数
    timely: 及时预警率
    lead: 预警提前量（s；更长者画在 {longest:g} 处）
    warned: "{name}（{count}/{total}）"
    margin: 距车道线余量（m）
    score: 得分
    time: 时间（s）
    rmse: 均方根误差（m）
    mae: 平均绝对误差（m）
  legend:
    near: 距较近车道线的余量
    threshold: 阈值
    alarm: 报警中
    over: 已越线
  example:
    caught: 及时预警
    missed: 迟报或漏报
    false_alarm: 误报
    none: "{kind}：无"
    where: "{drive}\n{time:.1f} s 处"

  heading:
    warnings: 能否及时预警？
    forecast: 车辆将在何处？
    logs: 行车日志
    alarms: 报警规则的确定
  unit:
    vehicle: "{count:,} 辆测试车辆"
    drive: "{count:,} 个测试行程"
  finding:
    warnings: 按验证集选出的预警模型是{model}。在 {tested}的 {departures:,} 次车道偏离中，提前至少 {lead:g} s 预警的占 {timely}；在 {hours:,.2f} h 的行驶中，每小时误报 {rate} 次。方括号内为 95% 置信区间。
    few: 偏离次数很少，这些数字仅供粗略参考。
    baseline: 经典的越线时间法及时预警率为 {timely}，每小时误报 {rate} 次。方括号内为 95% 置信区间。
    fewer: 模型的误报次数是它的 {ratio} 倍，显著更少。
    more: 模型的误报次数是它的 {ratio} 倍，显著更多。
    alike: 模型的误报次数是它的 {ratio} 倍，两者无法区分优劣。
    unequal: 这一差异有一部分来自两者及时预警率的不同。
    filtered: 若越线时间法也采用模型所用的滤波横向速度，其及时预警率为 {timely}，每小时误报 {rate} 次。
    forecast: "{model}预测 {horizon:g} s 后横向偏移的均方根误差为 {rmse} m，是“保持不变”假设的 {ratio} 倍。"
    no_forecast: 在验证集上，对 {horizon:g} s 后横向偏移的各种预测都不优于“保持不变”假设，后者在测试集上的均方根误差为 {rmse} m。
    logs: 日志共含 {drives:,} 个行程、{hours:,.1f} h，其中 {share:.0%} 的行成为建模所用的帧。共检出越线 {crossings:,} 次，其中 {signalled:,} 次打了转向灯，{departures:,} 次计为车道偏离。
    no_signal: 对没有转向灯信号的日志，主动变道也计为车道偏离。
    by_drive: 数据按行程划分，结果未必适用于其他车辆。
    limits: 越线标签与特征来自同一个车道线跟踪器，其误差会同时影响两者。
  text:
    timely: 若越线前 {lead:g} 至 {horizon:g} s 之间处于报警状态，即为及时预警；若报警开始后 {grace:g} s 内没有越线，即为误报。间隔不足 2 s 的报警算作一次，持续的报警每 5 s 重新计一次。
    operating_point: 各阈值取验证集上及时预警率达到 {target:.0%} 的最高值，再原样用于测试集。
    intervals:
      vehicle: 置信区间按车辆整体重抽样得到。
      drive: 置信区间按行程整体重抽样得到。
    out_of_reach: "{models}在任何阈值下都达不到该比例，因为许多偏离之前缺少可用的行驶数据。"
    baselines: 越线时间等于距车道线的余量除以横向速度，其中速度仅由车道线位置求得。其滤波版本改用模型所用的卡尔曼滤波器，因此两者的差距来自滤波而非学习。两者的平滑与迟滞都按与模型相同的方式调优。
    forecast: 测试涵盖 {horizon:g} s 后仍在跟踪同一车道的 {frames:,} 帧，不论是否打了转向灯。“保持不变”假设偏移不变，“匀速外推”假设滤波后的横向速度不变，其余方法由特征学习得到。
    sanity: 供核对单位：车道线的典型更新频率为 {rate:.3g} Hz，典型车速为 {speed:.0f} km/h。
    crossings: 越线按车宽 {width:g} m 判定，明细见 tables/crossings.csv。
    ignored: 未读取的列：{columns}。
  table:
    warnings: "{part}上的预警效果及 95% 置信区间：{hours:,.2f} h 内共 {departures:,} 次车道偏离。"
    forecast: 测试集上的预测误差及 95% 置信区间。
    log_rows: 全部 {rows:,} 行的去向。同时符合多个原因的，计入最靠前的一个。
    log_columns: 各物理量所取自的列。
    logic: 在验证集上选定的报警规则。平滑后的得分达到阈值时开始报警，降到阈值的“解除比例”以下时停止。
  column:
    timely: 及时预警率
    rate: 每小时误报次数
    ratio: 与越线时间法之比
    lead: 提前量中位数（s）
    alarm_share: 报警时间占比
    rmse: 均方根误差（m）
    mae: 平均绝对误差（m）
    rmse_ratio: 与“保持不变”之比
    fate: 去向
    quantity: 物理量
    files: 文件数
    variant: 斜率窗口
    threshold: 阈值
    smoothing: 平滑时长（s）
    release: 解除比例
  fate:
    not_data: 标题、备注或空行
    cut_off: 末行不完整
    no_time: 缺少时间
    repeated_time: 时间重复
    line_lost: 车道线丢失
    frozen: 车道线冻结
    low_confidence: 两侧车道线置信度均过低
    lane_width: 车道宽度不合理
    no_speed: 缺少车速
    slow: 低于最低车速
    coarse: 该行程的车道线更新过慢
    jump: 车道线跳变（如变道时）
    over_line: 已经越线
    signalled: 转向灯前后
    settling: 中断、跳变或回到车道之后的片刻
    outcome_unknown: 无法判断随后是否越线
    thinned: 位于间隔 0.1 s 的两帧之间
    used: 用作帧

  error:
    no_logs: 在 {logs} 没有找到行车日志。请把 logs 设为文件、文件夹或通配符，例如 "drives/*.csv"。
    no_matching_logs: "{logs} 中没有名称形如 {files} 的文件。请把 logs 设为日志所在的文件夹，或修改 log_format.files。"
    no_vehicle_table: 在工作目录、{logs} 及其上级目录中都没有找到车辆对照表 {file}。请把它放到其中一处，或用 vehicle_table.file 给出路径。
    logs_and_simulate: logs 与 simulate 不能同时设置。若要读取日志，请不要使用设置了 simulate 的配置文件。
    lead: min_lead（{lead:g} s）必须小于 horizon（{horizon:g} s）。请减小前者或增大后者。
    sign: 列 {column} 的 sign 为 {sign}。请设为 1 或 -1；比例请用 unit 或 full_scale 设置。
    unit: log_format.columns.{name} 的单位 {unit} 无法识别。可用的单位有 {units}。
    unitless: log_format.columns.{name} 没有单位。请删去单位 {unit}。
    unmapped: "{file} 中没有 {absent} 对应的列，现有的列为 {found}。请参照 docs/drive-logs.md，在 log_format.columns 中指明各量所在的列。若该文件不是日志，请将其移走或设置 log_format.files。"
    two_columns: "{file} 中有多列都可能是 {name}：{found}。请用 log_format.columns.{name} 给出正确一列的位置。"
    no_position: "{setting} 指定了第 {position} 列，但 {file} 只有第 1 至 {count} 列。请更正列号。"
    no_identifier: "{file} 第 {line} 行：列 {column} 为空。请在每一行写明行程和车辆。"
    not_a_time: "{file} 第 {line} 行：列 {column} 中的“{value}”不是时间。请把时间全部写成数字，或写成 2024-05-01T08:30:00.1 的形式。"
    two_vehicles: "{file} 为行程 {drives} 给出了不止一辆车。每个行程请只保留一行。"
    unknown_drives: "{file} 没有给出行程 {drives} 的车辆。请补上缺少的行，或检查 vehicle_table.drive 是否指向正确的列。"
    several_recordings: 行程 {drive} 的同一段时间出现了多次，且车道线位置不同，说明它包含多段记录。请把 log_format.columns.drive 设为能区分它们的列。若每个文件都重新为行程编号，请把 log_format.drives_span_files 设为 false。
    too_coarse: 车道线位置每 {interval:.3g} s 才更新一次（{rate:.2g} Hz），不足以评价提前 {horizon:g} s 的预警：按当前设置，至少须每 {longest:g} s 更新一次。请改用按跟踪器原始频率记录的日志。若时间的单位不是秒，请设置 log_format.columns.time 的 unit。更慢的日志要求 horizon 不小于更新间隔的两倍，且 cleaning.max_gap 与 cleaning.frozen_after 大于更新间隔。
    lane_width: 左车道线的典型距离为 {left:.3g} m，右车道线为 {right:.3g} m。两者都应为正，且其和应为 {narrowest:g} 至 {widest:g} m 的车道宽度。请设置 log_format.columns.left 和 right 的 unit 与 sign，距离应从车辆中心线量起。若车道确实如此，请修改 cleaning.lane_width。
    too_fast: "{share:.0%} 的行车速超过 70 m/s（252 km/h）。请设置 log_format.columns.speed 的 unit，或在 missing 中列出表示“未知”的代码。"
    too_confident: "{share:.0%} 的行车道线置信度远大于 1。请把 log_format.columns.confidence_left 和 confidence_right 的 full_scale 设为表示“完全确定”的数值。"
    too_sharp: "{share:.0%} 的行横摆角速度超出了道路行驶的可能范围，其单位很可能是 deg/s。请设置 log_format.columns.yaw_rate 的 unit。"
    always_signalling: "{share:.0%} 的行转向灯处于开启状态，可见 0 并不表示关闭。请在 log_format.columns.turn_signal 的 on_values 中列出表示开启的值。"
    yaw_sign: 横摆角速度显示车辆左转时，车道线却显示车辆右移。请反转 log_format.columns.yaw_rate 的 sign，或检查 left 与 right 是否互换。
    nothing_usable:
      time: 日志中没有可用的行：{share:.0%} 的行时间缺失或重复。请检查 log_format.columns.time 和 drive。
      lines: 日志中没有可用的行：{share:.0%} 的行车道线丢失、冻结或间距不合理。请检查 log_format.columns.left 和 right。
      speed: 日志中没有可用的行：{share:.0%} 的行车速未知或低于 min_speed。请检查 log_format.columns.speed，或降低 min_speed。
      low_confidence: 日志中没有可用的行：{share:.0%} 的行两侧车道线置信度都过低。请检查 log_format.columns.confidence_left 和 confidence_right，或降低 cleaning.min_confidence。
      over_line: 日志中没有可用的行：{share:.0%} 的行车辆已越线。请检查 vehicle_width，并确认 left 与 right 从车辆中心线量起。
      signalled: 日志中没有可用的行：{share:.0%} 的行紧随转向灯之后。请检查 log_format.columns.turn_signal，或设置 signalled=departure。
      too_short: 日志中没有可用的行：车道线的连续跟踪时间从未明显超过预测时域。请检查 log_format.columns.time 的 unit 以及 log_format.columns.drive。
    nothing_to_score: "{file} 中没有可以评分的行。评分要求车辆已在车道内被连续跟踪半秒，车速不低于 min_speed，且未打转向灯。请提供更长的一段行程。"
    features_unavailable: 模型用到的 {missing} 无法由 {file} 算出，因为它缺少训练日志中具有的列。请补上横摆角速度、曲率或置信度，或改用不含这些列的日志训练。
    no_departures: 日志中没有可供学习的车道偏离（打了转向灯的越线有 {signalled} 次）。请增加行程、检查 vehicle_width（{width:g} m），或用 signalled=departure 把打灯越线也计入。日志的可用程度见 tables/log_rows.csv。
    few_vehicles: 只有 {vehicles} 辆车出现车道偏离，而测试集和各折共需要 {needed} 辆。请增加车辆，或设置 split_by=drive；此时结果仅适用于这些车辆。
    few_drives: 测试集和各折共需要 {needed} 个出现车道偏离的行程，而日志中只有 {drives} 个。请增加行程或减小 folds。可运行 crossings 目标列出已找到的越线。
