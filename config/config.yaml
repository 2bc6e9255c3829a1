# Every setting and its default is in README.md, beside this file.
# `--config key=value` on the command line overrides what stands here.

# table: data/my_table.csv   # without it, a synthetic stand-in for the paper's table is used
# label: departure           # needed only when several columns could be the label
# positive: 2                # needed only when it is not like 1, true, yes, 是 or 偏离
# group: vehicle             # rows with the same value stay together in every split
# features: [offset, speed]
# models: [logistic, svm, tree, knn]
# grids: {knn: {k: [7]}}
# threshold: cost
# costs: {miss: 10, false_alarm: 1}
# ignore: [notes]
# missing: [-999]            # codes that mean "no value"
# language: zh

seed: 0
