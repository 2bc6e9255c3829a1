"""What the terminal says at the gate."""

from typing import Any

import pandas as pd

from lane_departure.core.wording.words import Words
from lane_departure.report.page import NOTHING, with_interval
from lane_departure.warning.system_names import predictor_name


def acceptance_in_brief(table: pd.DataFrame, words: Words) -> list[str]:
    rows: list[Any] = list(table.itertuples())
    name = predictor_name(rows[0].system, words)
    first = words(f"drives.gate.{'passed' if table['met'].all() else 'failed'}", system=name)
    return [first, *(f"  {_requirement(row, words)}" for row in rows)]


def _requirement(row: Any, words: Words) -> str:
    is_rate = row.requirement == "false_alarms_per_100km"
    scale = 1 if is_rate else 100
    value = with_interval(scale * row.value, scale * row.low, scale * row.high, 1)
    is_sure = row.high <= row.limit if is_rate else row.low >= row.limit
    is_open = row.at_worst > row.limit if is_rate else row.at_worst < row.limit
    if pd.isna(row.value):
        value = NOTHING
        remark = words(f"drives.gate.nothing.{row.requirement}")
    elif row.verdict == "not_judged" and is_open:
        remark = words(f"drives.gate.unjudged.{row.requirement}", count=row.unjudged)
    elif row.verdict == "not_met" and row.requirement == "standard":
        remark = words("drives.gate.failed_runs")
    else:
        is_plain = is_sure or row.verdict == "not_met" or row.requirement == "standard"
        remark = "" if is_plain else words("drives.gate.unsure")
        if row.met and row.unjudged:
            remark = words.sentences(words("drives.gate.despite", count=row.unjudged), remark)
    verdict = words(f"drives.gate.verdict.{row.verdict}")
    sentence = words(
        f"drives.gate.{row.requirement}", value=value, limit=scale * row.limit, verdict=verdict
    )
    return words.sentences(sentence, remark)
