"""The judgements that the report states about warnings."""

from collections.abc import Iterator

import pandas as pd

from lane_departure.warning.system_names import UNTUNED

FEW_DEPARTURES = 30


def judge_warnings(warnings: pd.DataFrame) -> Iterator[tuple[str, str, str]]:
    """Each question, what it is about, and the answer. Comparisons have their own verdicts."""
    best = warnings.query("part == 'test' and headline == 1").iloc[0]
    short = "missed" if best["timely_high"] < best["target"] else "near"
    yield "target", best["model"], "met" if best["timely"] >= best["target"] - 1e-9 else short
    if pd.isna(best["timely_low"]):
        yield "evidence", best["model"], "few_vehicles"
    elif best["departures"] < FEW_DEPARTURES:
        yield "evidence", best["model"], "few"
    trained = warnings.query(f"part == 'validation' and kind not in {UNTUNED}")
    for model in trained["model"][trained["timely"] < trained["target"] - 1e-9]:
        yield "reach", model, "out_of_reach"
