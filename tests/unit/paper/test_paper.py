"""The paper's arithmetic gives what its appendix prints."""

import subprocess
import sys

import numpy as np
import pytest

from lane_departure.core.metrics import auc
from lane_departure.paper.claims import Claim, judge, read_claims
from lane_departure.paper.holdout import Holdout, holdouts
from lane_departure.paper.settings import PaperSettings
from support.paper_tables import generated_table, printed_by_appendix, printed_by_us
from support.project import ROOT
from support.tables import make_rows

# What the paper's appendix printed for these generated tables, in its order.
APPENDIX = {
    0: "0.955 0.997 0.960 0.995 29.5 19.7 49.2 0.000 0.534 0.000 0.000 0.000 0.466 "
    "0.000 0.658 0.000 0.095 0.000 0.248 0.962 0.950 0.955",
    1: "0.955 0.992 0.905 0.969 30.3 20.9 51.2 0.000 0.271 0.000 0.000 0.000 0.729 "
    "0.000 0.134 0.000 0.030 0.000 0.836 0.962 0.950 0.949",
    2: "0.817 0.883 0.833 0.920 29.9 24.5 54.4 0.000 0.000 0.000 0.000 0.000 1.000 "
    "0.000 0.241 0.073 0.000 0.000 0.687 0.754 0.807 0.760",
    3: "0.967 0.995 0.934 0.975 51.6 25.4 77.0 0.000 0.299 0.000 0.000 0.299 0.402 "
    "0.000 0.232 0.000 0.000 0.000 0.768 0.974 0.971 0.965",
    4: "0.890 0.963 0.935 0.984 21.4 18.7 40.1 0.000 0.000 0.000 0.000 0.000 1.000 "
    "0.000 0.223 0.000 0.093 0.000 0.684 0.898 0.894 0.874",
    5: "0.975 0.997 0.950 0.979 28.9 20.4 49.3 0.000 0.509 0.000 0.000 0.000 0.491 "
    "0.000 0.681 0.000 0.029 0.000 0.290 0.971 0.976 0.981",
    6: "1.000 1.000 0.967 0.996 34.2 20.3 54.5 0.000 0.511 0.000 0.000 0.000 0.489 "
    "0.000 0.251 0.000 0.034 0.000 0.715 1.000 1.000 1.000",
    7: "0.805 0.850 0.817 0.861 29.3 20.8 50.1 0.000 0.000 0.000 0.000 0.000 0.000 "
    "0.028 0.265 0.000 0.030 0.000 0.678 0.762 0.788 0.752",
    8: "0.950 0.995 0.945 0.987 44.3 19.4 63.8 0.000 0.375 0.000 0.000 0.375 0.249 "
    "0.000 0.790 0.000 0.077 0.000 0.134 0.965 0.948 0.947",
    9: "0.875 0.952 0.945 0.976 21.7 20.2 41.9 0.000 0.000 0.000 0.000 0.000 1.000 "
    "0.000 0.252 0.000 0.031 0.022 0.695 0.874 0.879 0.886",
}
NO_VALUE = (np.nan, np.nan, np.nan)
SPLITS = np.linspace(0.90, 0.98, 200)


@pytest.mark.parametrize("seed", APPENDIX)
def test_all_that_the_appendix_prints_is_matched_to_the_digit(seed):
    assert printed_by_us(generated_table(seed)) == APPENDIX[seed]


def test_the_appendix_itself_agrees_on_a_further_table(shared, tmp_path):
    table = generated_table(126)
    table.to_csv(tmp_path / "table.csv", index=False)
    command = [sys.executable, "-X", "utf8", shared / "paper/appendix.py", tmp_path / "table.csv"]
    assert printed_by_us(table) == printed_by_appendix(
        subprocess.check_output(command, encoding="utf-8")
    )


def test_splits_fitted_together_equal_splits_fitted_alone():
    rows = make_rows()
    together = holdouts(rows.values, rows.labels, PaperSettings(), range(3))[2]
    alone = holdouts(rows.values, rows.labels, PaperSettings(), range(2, 3))[0]
    assert len(alone.labels) == 60
    np.testing.assert_allclose(together.scores["logistic"], alone.scores["logistic"])


@pytest.mark.parametrize(
    ("claim", "by_paper", "sound", "expected"),
    [
        ({"published": 0.301}, [0.3012], NO_VALUE, "reproduced"),
        ({"published": 0.301}, [0.3016], (0.3, 0.2, 0.4), "differs"),
        ({"published": 0.933}, SPLITS, NO_VALUE, "within_sampling_error"),
        ({"published": 0.900}, SPLITS, NO_VALUE, "differs"),
        (
            {"published": 0.95, "fault": "test_threshold"},
            SPLITS,
            (0.9, 0.8, 0.96),
            "within_sampling_error",
        ),
        ({"published": 0.95, "fault": "test_threshold"}, SPLITS, (0.8, 0.7, 0.9), "artefact"),
        ({"published": 1.0, "fault": "formula"}, [1.0], (0.92, 0.8, 1.0), "artefact"),
        ({"published": 0.8, "relation": "at_least"}, SPLITS, NO_VALUE, "reproduced"),
        ({"published": 0.95, "relation": "at_most"}, SPLITS, NO_VALUE, "within_sampling_error"),
        ({"published": 0.8, "relation": "at_most"}, SPLITS, NO_VALUE, "differs"),
    ],
)
def test_the_verdict_follows_from_the_numbers(claim, by_paper, sound, expected):
    claims = [Claim(quantity="q", section=1, statement={}, **claim)]
    real, synthetic = (
        judge(claims, {"q": np.array(by_paper)}, {"q": sound}, set(), flag)["verdict"][0]
        for flag in (False, True)
    )
    assert (real, synthetic) == (expected, "needs_real_table")


def test_a_claim_made_in_words_holds_or_not_but_is_never_called_reproduced():
    claim = Claim(quantity="q", section=8, statement={}, criterion=0.2)
    table = judge([claim], {"q": np.array([0.2])}, {}, {"q"}, synthetic=True)
    assert (table["verdict"][0], table["published"].isna()[0]) == ("holds", True)


def test_every_published_value_is_printed_in_the_paper(shared):
    text = (shared / "paper/2013A.txt").read_text("utf-8").partition("附录")[0]
    for claim in read_claims(ROOT / "config/claims.yaml"):
        assert set(claim.statement) == {"en", "zh"}
        if claim.published is not None:
            spelt = f"{claim.published:.{claim.digits}f}", f"{100 * claim.published:.1f}%"
            assert any(each in text for each in spelt) or (claim.up_to and "5–8" in text)


def test_a_perfect_auc_can_stand_beside_the_papers_f1_peak_and_accuracy():
    labels = np.repeat([1, 0], 30)
    scores = np.repeat([0.9, 0.52, 0.49, 0.46, 0.1], [25, 1, 4, 5, 25])
    holdout = Holdout(np.ones(60, bool), labels, {"logistic": scores}, scores)
    assert auc(labels, scores) == 1
    assert holdout.peak() == pytest.approx((0.5, 0.929), abs=5e-4)
    table = judge(read_claims(ROOT / "config/claims.yaml"), {}, {}, set(), synthetic=True)
    assert set(table["verdict"]) == {"needs_real_table", "untestable"}
