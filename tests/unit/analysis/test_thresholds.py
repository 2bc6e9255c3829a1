"""The choice of a threshold."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference

from lane_departure.analysis.thresholds import choose_thresholds
from support.scores import scored


def thresholds(labels, scores, rule, ratio=1.0):
    table = pd.DataFrame({"part": "validation", "model": "m", "label": labels, "score": scores})
    misleading = table.assign(part="test", label=1 - labels)
    return choose_thresholds(pd.concat([table, misleading]), rule, ratio)


@pytest.mark.parametrize("ratio", [0.01, 1, 7])
def test_no_threshold_beats_the_chosen_one_on_validation_rows(ratio):
    labels, scores = scored(120)

    def cost(threshold):
        return ratio * labels[scores < threshold].sum() + (1 - labels[scores >= threshold]).sum()

    cheapest, best = (
        thresholds(labels, scores, rule, ratio)["thresholds"]["threshold"][0]
        for rule in ("cost", "f1")
    )
    assert cost(cheapest) == min(map(cost, [*scores, 2]))
    assert reference.f1_score(labels, scores >= best) == max(
        reference.f1_score(labels, scores >= each) for each in scores
    )
    assert thresholds(labels, scores, 0.3)["thresholds"]["threshold"][0] == 0.3


def test_on_calibrated_scores_the_cheapest_threshold_is_one_over_one_plus_lambda():
    sweep = thresholds(*scored(200_000), "f1")["cost_sweep"]
    np.testing.assert_allclose(sweep["best_threshold"], 1 / (1 + sweep["ratio"]), atol=0.03)
    np.testing.assert_allclose(sweep["formula_cost"], sweep["best_cost"], rtol=0.02)
