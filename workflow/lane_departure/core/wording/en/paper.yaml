paper:
  title: The 2013A paper, reproduced and judged
  notice: The figures here follow the paper's method, faults included. For results to rely on, read the main report, which snakemake makes when given no target.
  other_table: "This table has {rows:,} rows and the paper's has {expected}, so the verdicts say whether its claims carry over to this table, not whether the paper computed them rightly."
  heading:
    choices: Where the paper is silent
    figures: The eight figures
  choices: "The paper gives no seed, SVM kernel or k. Here the seed is {seed}, the kernel is {kernel} and k is {k}; the settings seed, paper.kernel and paper.k change them. The split is stratified and takes {test_rows:,} random rows for the test, with no regard to groups. Values that depend on it are judged against {splits} splits."
  leaks: The rows of this table are related, so such a split leaks and flatters the test scores.
  svm_sample: "The SVM is fitted to a sample of {rows:,} training rows."
  renamed: "Features are matched to the paper's by position: {names}."
  filled: "The paper cannot handle empty cells, so {count:,} were filled with the median of the main run's training rows."
  count: "{verdict}: {count} of {total} claims."
  verdict:
    reproduced: Reproduced
    within_sampling_error: Within sampling error
    differs: Differs
    artefact: An artefact of the method
    contradicts: Contradicts another claim
    needs_real_table: The real table is needed
  meaning:
    reproduced: The paper's method gives the published value to its last digit, or keeps within the bound.
    within_sampling_error: The claim depends on the unknown split, and holds somewhere in the middle 95% of random splits.
    differs: Following the paper's method does not give the published value.
    artefact: The result comes from a fault in the method, and changes when that is mended.
    contradicts: The published values cannot all be true, whatever the data.
    needs_real_table: These depend on the data, and this table can neither confirm nor refute them.
  conflict:
    perfect_together: A test AUC of 1 means that some threshold has an F1 of 1, yet the best F1 is given as less.
    nothing_left: If f2 and f6 hold all the mutual information, f4 has none with which to rank above the rest.
  fault:
    formula: The paper subtracts an entropy from a Gini impurity and clips the result at 0, which wipes out the weaker features.
    own_mean: The rows to be scored are z-scored with their own mean, so a row's score depends on the rows beside it.
    training_rows: The model is scored on the rows that it was fitted to.
    test_threshold: The threshold is picked on the test rows, which flatters the F1.
  areas: "Test AUC on this split: {models}."
  learning: "With {rows} rows, the mean accuracy over the folds is {value}."
  peak: "F1 peaks at {f1}, at the threshold {threshold}."
  table:
    claims: Each claim, with the paper's section. Under the paper's method, brackets hold the middle 95% over random splits; under the sound method, a 95% interval. A bound with ≥ or ≤ is our reading of a claim made in words.
    appendix: What the paper's appendix prints, all computed on all rows.
  printed:
    logistic: "Logistic regression: accuracy, AUC"
    tree: "Decision tree: accuracy, AUC"
    pca: PC1, PC2, both
    information: Mutual information, f1 to f6
    importance: Gini importance, f1 to f6
    f1: F1 at 0.4, 0.5, 0.6
  categories: "The paper's method has no place for categories, so it uses the six numeric features. The sound method's test scores are those of the main run, which uses the categories too."
