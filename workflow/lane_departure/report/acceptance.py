"""What the terminal says about whether a warning system meets the user's requirements."""

import pandas as pd

from lane_departure.core.wording.words import Words
from lane_departure.logs.sides import SIDES
from lane_departure.report.page import MISSING_DASH, Record, with_interval
from lane_departure.warning.system_names import predictor_name

# This requirement is a rate with an upper limit. The others are shares with a lower limit.
_FALSE_ALARM_RATE = "false_alarms_per_100km"
_REASONS_NAMED = 3
_SECONDS_PER_MINUTE = 60


def acceptance_in_brief(table: pd.DataFrame, coverage: pd.DataFrame, words: Words) -> list[str]:
    """Return the share that was judged, the verdict, and an indented line for each requirement.

    `table` is the table `acceptance`, and `coverage` holds that system's rows of its table.
    """
    rows: list[Record] = list(table.itertuples())
    system = predictor_name(rows[0].system, words)
    has_waiver = "coverage" in set(table["requirement"])
    if_met = "passed_on_part" if has_waiver else "passed"
    outcome = if_met if table["met"].all() else "failed"
    lines = [_what_was_judged(coverage, words), words(f"drives.gate.{outcome}", system=system)]
    lines += [f"  {_describe_requirement(row, has_waiver, words)}" for row in rows]
    if not has_waiver and "gaps" in set(table["reason"]):
        lines.append(words("drives.gate.accept_gaps"))
    return lines


def _what_was_judged(coverage: pd.DataFrame, words: Words) -> str:
    """Return the judged share of the driving in scope, and what became of the rest."""
    # Each second of driving is in the table once for each side.
    seconds = coverage.groupby(["status", "reason"])["seconds"].sum() / len(SIDES)
    by_status = seconds.groupby("status").sum()
    judged = by_status.get("judged", 0.0)
    in_scope = judged + by_status.get("not_judged", 0.0)
    # The share is rounded down, so that 100.0 means all of it.
    percent = (1000 * judged // in_scope) / 10 if in_scope else 0.0
    percent = 100.0 if in_scope and judged == in_scope else percent
    sentences = [words("drives.gate.judged", share=percent, minutes=in_scope / _SECONDS_PER_MINUTE)]
    for status in ("not_judged", "out_of_scope"):
        if status in by_status:
            largest = seconds[status].nlargest(_REASONS_NAMED)
            parts = [
                words("drives.gate.seconds", seconds=each, why=words(f"drives.gate.why.{reason}"))
                for reason, each in largest.items()
            ]
            rest = words(
                f"drives.gate.{status}", seconds=by_status[status], parts=words.series(parts)
            )
            sentences.append(rest)
    return words.sentences(*sentences)


def _describe_requirement(row: Record, has_waiver: bool, words: Words) -> str:
    scale = 1 if row.requirement == _FALSE_ALARM_RATE else 100  # Shares are shown in per cent.
    if pd.isna(row.value):
        value = MISSING_DASH
    else:
        value = with_interval(scale * row.value, scale * row.low, scale * row.high, digits=1)
    verdict = words(f"drives.gate.verdict.{row.verdict}")
    sentence = words(
        f"drives.gate.{row.requirement}", value=value, limit=scale * row.limit, verdict=verdict
    )
    if row.requirement == "coverage":
        return sentence
    return words.sentences(sentence, _why_not(row, words), _caution(row, has_waiver, words))


def _why_not(row: Record, words: Words) -> str:
    """Return why a requirement is not met, where its value does not say so."""
    if row.reason == "no_cases":
        return words(f"drives.gate.nothing.{row.requirement}")
    if row.reason == "gaps":
        return words(f"drives.gate.unjudged.{row.requirement}", count=row.unjudged)
    if row.reason == "value":
        return words("drives.gate.failed_runs") if row.requirement == "standard" else ""
    if row.reason == "luck" and pd.isna(row.chance):
        return words("drives.gate.no_calm")
    if row.reason in ("chance", "luck", "test_not_covered"):
        return words(f"drives.gate.{row.reason}", chance=row.chance)
    return ""


def _caution(row: Record, has_waiver: bool, words: Words) -> str:
    """Return what remains open about a requirement whose value reaches the limit."""
    if not row.met and row.reason != "interval":
        return ""
    left_open = ""
    if row.met and row.unjudged:
        key = f"left_open.{row.requirement}" if has_waiver else "despite"
        left_open = words(f"drives.gate.{key}", count=row.unjudged)
    if row.requirement == _FALSE_ALARM_RATE:
        is_sure = row.high <= row.limit
    else:
        is_sure = row.low >= row.limit or row.requirement == "standard"
    return words.sentences(left_open, "" if is_sure else words("drives.gate.unsure"))
