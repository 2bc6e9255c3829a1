"""The judgements that the report states about warnings."""

from collections.abc import Iterator

import pandas as pd

from lane_departure.warning.names import TLC

FEW_DEPARTURES = 30


def judge_warnings(warnings: pd.DataFrame) -> Iterator[tuple[str, str, str]]:
    """Each question, what it is about, and the answer."""
    test = warnings[warnings["part"] == "test"]
    best, tlc = test[test["chosen"] == 1].iloc[0], test[test["model"] == TLC].iloc[0]
    if best["departures"] < FEW_DEPARTURES:
        yield "departures", best["model"], "few"
    verdict = "fewer" if best["ratio_high"] < 1 else "more" if best["ratio_low"] > 1 else "alike"
    if tlc["false_alarms"]:
        yield "false_alarms", best["model"], verdict
    # Fewer false alarms are no gain if they were bought with fewer warnings, and the reverse.
    bought = {"fewer": best["timely"] < tlc["timely"], "more": best["timely"] > tlc["timely"]}
    if bought.get(verdict):
        yield "timeliness", best["model"], "unequal"
    for model in warnings.query("part == 'validation' and timely < target")["model"]:
        yield "target", model, "out_of_reach"
