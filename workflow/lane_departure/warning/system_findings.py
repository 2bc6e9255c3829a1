"""Decides what the report may say about the warning systems, from the table `warnings`.

It answers three questions:

- `target`: did the headline system warn of the target share in time, on held-out vehicles?
- `evidence`: are there too few vehicles or departures to be sure of that?
- `reach`: which trained systems miss the target even on the vehicles that tuned them?

Comparisons between systems have their own verdicts, in `system_comparisons`.
"""

from collections.abc import Iterator

import pandas as pd

from lane_departure.core.judgement import Judgement
from lane_departure.warning.system_names import UNTUNED

_ENOUGH_DEPARTURES = 30
_TOLERANCE = 1e-9  # A share that misses the target by a mere rounding error still meets it.


def warning_findings(warnings: pd.DataFrame) -> Iterator[Judgement]:
    """Yield rows of the table `findings`: a question, the system that it is about, and the answer.

    `warnings` has a row of figures for each system and part.
    """
    headline = warnings.query("part == 'test' and headline == 1").iloc[0]
    yield Judgement("target", headline["model"], _target_answer(headline))

    if pd.isna(headline["timely_low"]):  # There are too few vehicles for an interval.
        yield Judgement("evidence", headline["model"], "few_vehicles")
    elif headline["departures"] < _ENOUGH_DEPARTURES:
        yield Judgement("evidence", headline["model"], "few")

    trained = warnings[(warnings["part"] == "validation") & ~warnings["kind"].isin(UNTUNED)]
    falls_short = trained["timely"] < trained["target"] - _TOLERANCE
    for model in trained["model"][falls_short]:
        yield Judgement("reach", model, "out_of_reach")


def _target_answer(figures: pd.Series) -> str:
    """Return "met", or "missed" if the whole interval is below the target, or else "near"."""
    if figures["timely"] >= figures["target"] - _TOLERANCE:
        return "met"
    if figures["timely_high"] < figures["target"]:
        return "missed"
    return "near"
