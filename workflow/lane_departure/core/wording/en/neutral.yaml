# In place of the entries of the same name, when nothing says that the label is about departures.
neutral:
  axis:
    predicted: "Predicted probability of a positive"
    observed: "Observed share"
  tree:
    node: "{rows:,} rows, {share:.0%} positive"
  report:
    subtitle: "{rows:,} rows · features: {features} · {share:.1%} positives"
  finding:
    threshold: "At the threshold {threshold} ({rule}), {model} catches {hits:,} of the {positives:,} positive rows in the test set, and raises a false alarm on {false_alarms:,} of the other {negatives:,}: recall {recall}, precision {precision}, F1 {f1}."
    label: "Rows where “{column}” is “{positive}” count as positive. Nothing says what that stands for; the setting positive names the value that is the event to warn of."
    counts: "On test rows that it had never seen, it caught {hits:,} of {positives:,} positives, and raised a false alarm on {false_alarms:,} of the other {negatives:,} rows. Its AUC is {auc}, where 0.5 is guessing and 1 is perfect."
  account:
    rows: "{rows:,} rows were used. The label is “{column}”, where “{positive}” counts as positive and “{negative}” as negative."
  check:
    imbalance:
      seen: "Class imbalance: {value:.1%} of the training rows are positives."
    few_test_positives:
      name: "too few test positives"
      seen: "Few test positives: {n}, where {limit:.0f} or more are wanted."
      advice: "Read the intervals, and collect more positives before ranking close models."
    few_test_groups:
      seen: "Few test groups with positives: {n}, where {limit:.0f} or more are wanted."
  text:
    confusion: "On the {part}, {model} misses {misses:,} of {positives:,} positives and raises a false alarm on {false_alarms:,} of {negatives:,} other rows."
    balance: "Positives are {train:.1%} of the training rows and {test:.1%} of the test rows."
    calibration: "The Brier score is the mean squared error of the probabilities, so lower is better: {value} for {model}, against {baseline} for always giving the training share."
    coefficient: "The largest coefficient belongs to “{feature}”: one standard deviation more changes the log-odds of a positive by {value}, before calibration."
  column:
    positives: "Positives"
