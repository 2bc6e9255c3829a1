# 当标签的含义不明确时，用这些条目代替同名条目。
neutral:
  axis:
    predicted: "预测的正类概率"
    observed: "实际正类比例"
  tree:
    node: "{rows:,} 条，正类 {share:.0%}"
  report:
    subtitle: "{rows:,} 条样本 · {features} 个特征 · 正类占 {share:.1%}"
  finding:
    threshold: "取阈值 {threshold}（{rule}）时，{model}在测试集的 {positives:,} 条正类样本中检出 {hits:,} 条，其余 {negatives:,} 条中误报 {false_alarms:,} 条：召回率 {recall}，精确率 {precision}，F1 为 {f1}。"
    label: "“{column}”取“{positive}”的样本记为正类。数据中没有说明其含义；可用设置项 positive 指明需要预警的取值。"
    counts: "在未参与训练的测试集上，{positives:,} 条正类样本检出 {hits:,} 条，其余 {negatives:,} 条误报 {false_alarms:,} 条；AUC 为 {auc}（随机猜测为 0.5，完全正确为 1）。"
  account:
    rows: "共使用 {rows:,} 条样本。标签列为“{column}”，其中“{positive}”表示正类，“{negative}”表示负类。"
  check:
    imbalance:
      seen: "类别不平衡：训练集中正类样本占 {value:.1%}。"
    few_test_positives:
      name: "测试集正类样本过少"
      seen: "测试集正类样本过少：只有 {n} 条，宜不少于 {limit:.0f} 条。"
      advice: "请关注置信区间；要给相近的模型排名，需先收集更多正类样本。"
    few_test_groups:
      seen: "测试集中含正类样本的组过少：只有 {n} 组，宜不少于 {limit:.0f} 组。"
  text:
    confusion: "在{part}上，{model}漏报了 {positives:,} 条正类样本中的 {misses:,} 条，并在其余 {negatives:,} 条中误报 {false_alarms:,} 条。"
    balance: "正类样本在训练集中占 {train:.1%}，在测试集中占 {test:.1%}。"
    calibration: "Brier 分数是预测概率的均方误差，越低越好：{model}为 {value}，一律给出训练集正类比例的基线为 {baseline}。"
    coefficient: "系数绝对值最大的是“{feature}”：它每增加一个标准差，正类的对数几率（校准前）变化 {value}。"
  column:
    positives: "正类样本数"
