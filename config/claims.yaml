# What the 2013A paper claims, in our words. `snakemake paper` judges each entry.
#
#   quantity   what is measured (see paper/quantities.py and paper/theory.py)
#   published  a number that the paper prints; with `up_to`, a range
#   criterion  for a claim made in words, our own number by which it is tested. A claim with
#              neither cannot be tested on a table
#   relation   equals (to `digits` decimals, by default 3), at_least or at_most
#   fault      the fault of the method that touches this value, if any

- quantity: logistic_accuracy
  section: 1
  published: 0.933
  fault: own_mean
  statement: {en: Test accuracy of logistic regression, zh: 逻辑回归的测试准确率}
- quantity: svm_accuracy
  section: 1
  published: 0.950
  fault: own_mean
  statement: {en: Test accuracy of the SVM, zh: SVM 的测试准确率}

- quantity: pc1
  section: 2
  published: 0.301
  statement: {en: Variance explained by PC1, zh: PC1 的方差解释率}
- quantity: pc2
  section: 2
  published: 0.206
  statement: {en: Variance explained by PC2, zh: PC2 的方差解释率}
- quantity: pc1_pc2
  section: 2
  published: 0.506
  statement: {en: Variance explained by PC1 and PC2, zh: PC1 与 PC2 的累计解释率}
- quantity: pc1_contrast
  section: 2
  criterion: 0.5
  relation: at_least
  statement:
    en: PC1 sets f2 against f6 (their squared loadings, if the signs differ)
    zh: PC1 体现 f2 与 f6 的反向变化（异号时两者载荷的平方和）
- quantity: pc2_curvature_lead
  section: 2
  criterion: 0
  relation: at_least
  statement:
    en: PC2 is mostly f4 (its loading less the largest other, in size)
    zh: PC2 以 f4 为主（其载荷绝对值减去其余最大者）
- quantity: plane_auc
  section: 2
  criterion: 0.9
  relation: at_least
  fault: training_rows
  statement:
    en: PC1 and PC2 separate the classes (AUC on them alone)
    zh: PC1 与 PC2 足以区分两类（仅用二者的 AUC）

- quantity: information_of_copy
  section: 3
  criterion: 0.693
  fault: formula
  statement:
    en: The measure is mutual information (so ln 2 for a copy of a balanced label)
    zh: 所用度量是互信息（对均衡标签的副本应得 ln 2）
- quantity: information_f2
  section: 3
  published: 0.463
  fault: formula
  statement: {en: Share of f2 in mutual information, zh: f2 的互信息占比}
- quantity: information_f6
  section: 3
  published: 0.537
  fault: formula
  statement: {en: Share of f6 in mutual information, zh: f6 的互信息占比}
- quantity: information_f2_f6
  section: 3
  published: 1.000
  fault: formula
  statement: {en: f2 and f6 hold all the information, zh: f2 与 f6 包含全部标签信息}
- quantity: tree_f2
  section: 3
  published: 0.283
  statement: {en: Gini importance of f2, zh: f2 的基尼重要性}
- quantity: tree_f6
  section: 3
  published: 0.683
  statement: {en: Gini importance of f6, zh: f6 的基尼重要性}
- quantity: tree_f2_f6
  section: 3
  published: 0.966
  statement: {en: Gini importance of f2 and f6 together, zh: f2 与 f6 的基尼重要性之和}
- quantity: main_features_lead
  section: 3
  criterion: 0.001
  relation: at_least
  statement:
    en: f2 and f6 lead by both measures (their smallest margin over the rest)
    zh: 两种度量下 f2 与 f6 均领先（相对其余特征的最小优势）
- quantity: curvature_lead
  section: 3
  criterion: 0.001
  relation: at_least
  statement:
    en: f4 ranks above f1, f3 and f5 (its margin in the mean of both measures)
    zh: f4 的贡献高于 f1、f3、f5（两种度量均值之差）

- quantity: logistic_auc
  section: 4
  published: 1.000
  statement: {en: Test AUC of logistic regression, zh: 逻辑回归的测试 AUC}
- quantity: svm_auc
  section: 4
  published: 1.000
  statement: {en: Test AUC of the SVM, zh: SVM 的测试 AUC}
- quantity: tree_auc
  section: 4
  published: 0.955
  statement: {en: Test AUC of the tree, zh: 决策树的测试 AUC}
- quantity: knn_auc
  section: 4
  published: 0.955
  statement: {en: Test AUC of kNN, zh: kNN 的测试 AUC}
- quantity: leading_pair_margin
  section: 4
  criterion: 0.001
  relation: at_least
  statement:
    en: Logistic regression and the SVM rank best (their mean lead in AUC)
    zh: 逻辑回归与 SVM 排序更好（AUC 的平均领先量）
- quantity: logistic_auc_all_rows
  section: 4
  published: 0.996
  fault: training_rows
  statement: {en: AUC of logistic regression on all rows, zh: 逻辑回归的全量 AUC}

- quantity: final_accuracy
  section: 5
  published: 0.94
  digits: 2
  fault: own_mean
  statement: {en: Accuracy at the end of the learning curve, zh: 学习曲线末端的准确率}
- quantity: gain_after_100
  section: 5
  criterion: 0.01
  relation: at_most
  statement:
    en: The curve is flat from 100 rows (accuracy gained up to 140)
    zh: 曲线自 100 条起走平（增至 140 条的准确率增量）
- quantity: smallest_step
  section: 5
  criterion: 0
  relation: at_least
  statement:
    en: The curve rises throughout (its smallest step from one size to the next)
    zh: 曲线全程单调上升（相邻样本量之间的最小增量）
- quantity: loss_at_40
  section: 5
  published: 0.05
  up_to: 0.08
  digits: 2
  fault: own_mean
  statement:
    en: A few dozen rows cost 5 to 8 points (accuracy at 140 rows less that at 40)
    zh: 仅有数十条样本时下降 5 至 8 个百分点（140 条与 40 条的准确率之差）

- quantity: logistic_over_tree
  section: 6
  criterion: 0.001
  relation: at_least
  statement:
    en: The tree ranks worse than logistic regression (the gap in AUC)
    zh: 决策树的排序不如逻辑回归（AUC 之差）

- quantity: f1_peak
  section: 7
  published: 0.929
  fault: test_threshold
  statement: {en: Best test F1 of logistic regression, zh: 逻辑回归的测试 F1 峰值}
- quantity: f1_threshold
  section: 7
  published: 0.5
  digits: 1
  statement: {en: The threshold with the best F1, zh: F1 最高的阈值}
- quantity: recall_gain_at_04
  section: 7
  criterion: 0.001
  relation: at_least
  statement:
    en: A threshold of 0.4 raises recall (the gain over 0.5)
    zh: 阈值降至 0.4 可提高召回率（相对 0.5 的增量）
- quantity: false_alarm_gain_at_04
  section: 7
  criterion: 0.001
  relation: at_least
  statement:
    en: It raises false alarms too (the gain in their rate)
    zh: 误报随之增多（误报率的增量）

- quantity: cheapest_threshold
  section: 8
  criterion: 0.200
  statement:
    en: The cheapest threshold is 1/(1+λ) (tried at λ = 4 on ideal, calibrated scores)
    zh: 代价最小的阈值为 1/(1+λ)（取 λ = 4，用理想的已校准得分检验）
- quantity: f1_against_equal_costs
  section: 8
  criterion: 0
  statement:
    en: The best F1 is the case λ = 1 (the gap between the two thresholds on those scores)
    zh: F1 最优即 λ = 1 的情形（同一组得分上两个阈值之差）

- quantity: two_feature_loss
  section: 9
  criterion: 0.01
  relation: at_most
  statement:
    en: f2 and f6 alone lose almost nothing (the loss in test AUC)
    zh: 只保留 f2 与 f6 几乎没有损失（测试 AUC 的降幅）
- quantity: cost_saved
  section: 9
  statement:
    en: Two features cut the cost by about two thirds (true if all six cost the same)
    zh: 只保留两个特征可节省近三分之二的成本（前提是六个特征成本相同）
