paper:
  title: 2013A 论文的复现与核验
  notice: 本报告的图均按原文方法计算，并保留其缺陷。可靠的结果请见主报告（不带目标运行 snakemake 即可生成）。
  other_table: "本数据表有 {rows:,} 条样本，而原文为 {expected} 条，因此这里的判定说明的是原文论断是否适用于本表，而不是原文是否算对。"
  heading:
    choices: 原文未说明之处
    figures: 原文的八幅图
  choices: "原文未给出随机种子、SVM 核函数和 k 值。这里种子取 {seed}，核函数取 {kernel}，k 取 {k}，可分别用 seed、paper.kernel 和 paper.k 修改。数据按标签分层，随机抽取 {test_rows:,} 条作为测试集，不考虑分组。依赖划分的数值，对照 {splits} 次随机划分的分布来判定。"
  leaks: 本表的样本彼此相关，这样划分会泄漏信息，使测试集指标偏高。
  svm_sample: "SVM 在抽取的 {rows:,} 条训练样本上拟合。"
  renamed: "特征按位置与原文对应：{names}。"
  filled: "原文方法无法处理空单元格，因此有 {count:,} 个以主流程训练集的中位数填补。"
  count: "{total} 条论断中，有 {count} 条判为“{verdict}”。"
  verdict:
    reproduced: 已复现
    within_sampling_error: 在抽样误差之内
    differs: 不符
    artefact: 方法造成的假象
    contradicts: 与另一论断矛盾
    needs_real_table: 需要真实数据表
  meaning:
    reproduced: 按原文方法算得的值与原文逐位一致，或满足所给的界限。
    within_sampling_error: 这类论断依赖未知的数据划分，在随机划分结果的中间 95% 范围内可以成立。
    differs: 按原文方法得不到原文的数值。
    artefact: 结果源于方法本身的缺陷，改正缺陷后结果随之改变。
    contradicts: 无论数据如何，原文的这些数值都不可能同时成立。
    needs_real_table: 这类论断取决于数据，本数据表既不能证实也不能否定它们。
  conflict:
    perfect_together: 测试集 AUC 为 1 意味着存在 F1 为 1 的阈值，而原文给出的 F1 峰值小于 1。
    nothing_left: 若 f2 与 f6 占有全部互信息，f4 的互信息便为零，不可能高于其余特征。
  fault:
    formula: 原文用基尼不纯度减去条件熵，再把负值截为 0，较弱特征的信息因此被抹去。
    own_mean: 待预测样本按其自身的均值标准化，因此一条样本的得分会随同批的其他样本而变。
    training_rows: 模型是在自己的训练样本上评分的。
    test_threshold: 阈值是在测试集上选取的，F1 因此偏高。
  areas: "本次划分下的测试集 AUC：{models}。"
  learning: "样本量为 {rows} 条时，各折的平均准确率为 {value}。"
  peak: "F1 在阈值 {threshold} 处达到峰值 {f1}。"
  table:
    claims: 各条论断及其在原文中的节号。“原文方法”一栏的方括号为随机划分结果的中间 95% 范围，“规范方法”一栏为 95% 置信区间。带 ≥ 或 ≤ 的界限是我们对定性论断的量化。
    appendix: 原文附录程序输出的各项数值，均在全量样本上计算。
  printed:
    logistic: 逻辑回归：准确率、AUC
    tree: 决策树：准确率、AUC
    pca: PC1、PC2、累计
    information: 互信息，f1 至 f6
    importance: 基尼重要性，f1 至 f6
    f1: 阈值 0.4、0.5、0.6 下的 F1
  categories: "原文方法无法处理类别特征，因此只使用六个数值特征；规范方法的测试集指标取自主分析，其中包含类别特征。"
