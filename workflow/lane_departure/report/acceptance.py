"""What the terminal says about whether a warning system meets the user's requirements."""

import pandas as pd

from lane_departure.core.wording.words import Words
from lane_departure.report.page import MISSING_DASH, Record, with_interval
from lane_departure.warning.system_names import predictor_name

# This requirement is a rate with an upper limit. The others are shares with a lower limit.
_FALSE_ALARM_RATE = "false_alarms_per_100km"


def acceptance_in_brief(table: pd.DataFrame, words: Words) -> list[str]:
    """Return a line with the overall verdict, and an indented line for each requirement.

    `table` is the table `acceptance`, with a row for each requirement on one system.
    """
    rows: list[Record] = list(table.itertuples())
    system = predictor_name(rows[0].system, words)
    outcome = "passed" if table["met"].all() else "failed"
    lines = [words(f"drives.gate.{outcome}", system=system)]
    lines += [f"  {_describe_requirement(row, words)}" for row in rows]
    return lines


def _describe_requirement(row: Record, words: Words) -> str:
    scale = 1 if row.requirement == _FALSE_ALARM_RATE else 100  # Shares are shown in per cent.
    if pd.isna(row.value):
        value = MISSING_DASH
    else:
        value = with_interval(scale * row.value, scale * row.low, scale * row.high, digits=1)
    verdict = words(f"drives.gate.verdict.{row.verdict}")
    sentence = words(
        f"drives.gate.{row.requirement}", value=value, limit=scale * row.limit, verdict=verdict
    )
    return words.sentences(sentence, _remark(row, words))


def _remark(row: Record, words: Words) -> str:
    """Return what the reader should know besides the verdict on a requirement, if anything."""
    if pd.isna(row.value):
        return words(f"drives.gate.nothing.{row.requirement}")

    # The value `at_worst` counts every case that could not be judged against the system.
    if row.requirement == _FALSE_ALARM_RATE:
        whole_interval_passes = row.high <= row.limit
        fails_at_worst = row.at_worst > row.limit
    else:
        whole_interval_passes = row.low >= row.limit
        fails_at_worst = row.at_worst < row.limit
    if row.verdict == "not_judged" and fails_at_worst:
        return words(f"drives.gate.unjudged.{row.requirement}", count=row.unjudged)
    if row.verdict == "not_met" and row.requirement == "standard":
        return words("drives.gate.failed_runs")

    is_settled = whole_interval_passes or row.verdict == "not_met" or row.requirement == "standard"
    return words.sentences(
        words("drives.gate.despite", count=row.unjudged) if row.met and row.unjudged else "",
        "" if is_settled else words("drives.gate.unsure"),
    )
