"""The paper's claims as data, and the rules that give each its verdict."""

from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
import yaml

from lane_departure.core.arrays import Floats
from lane_departure.core.estimates import Estimate
from lane_departure.core.schema import Strict


class Claim(Strict):
    quantity: str
    section: int
    statement: dict[Literal["en", "zh"], str]
    published: float | None = None
    up_to: float | None = None
    criterion: float | None = None
    relation: Literal["equals", "at_least", "at_most"] = "equals"
    digits: int = 3
    fault: Literal["own_mean", "training_rows", "test_threshold", "formula"] | None = None

    @property
    def value(self) -> float | None:
        return self.criterion if self.published is None else self.published

    def allows(self, low: float, high: float) -> bool:
        """Whether the claim holds anywhere from `low` to `high`, as far as it was printed."""
        assert self.value is not None
        slack = 0.5 * 10**-self.digits + 1e-12 if self.relation == "equals" else 1e-12
        not_too_low = high >= self.value - slack or self.relation == "at_most"
        not_too_high = low <= (self.up_to or self.value) + slack or self.relation == "at_least"
        return not_too_low and not_too_high


def read_claims(path: Path) -> list[Claim]:
    return [Claim(**entry) for entry in yaml.safe_load(path.read_bytes())]


def spread(values: Floats) -> tuple[float, float]:
    """The middle 95% of the values over the splits."""
    return float(np.quantile(values, 0.025, method="lower")), float(
        np.quantile(values, 0.975, method="higher")
    )


def verdict(claim: Claim, by_paper: Floats, sound: Estimate) -> str:
    """`by_paper` has one value, or one for each split if the claim depends on the split."""
    low, high = spread(by_paper)
    value, sound_low, sound_high = sound
    # A wrong formula is judged by the right one on the same data, where chance plays no part.
    if claim.fault == "formula" or np.isnan(sound_low):
        sound_low = value - 0.01
        sound_high = value + 0.01
    if not claim.allows(low, high):
        return "differs"
    fault_shows = np.median(by_paper) < sound_low or np.median(by_paper) > sound_high
    if claim.fault and fault_shows and not claim.allows(sound_low, sound_high):
        return "artefact"
    always = claim.relation != "equals" and claim.allows(low, low) and claim.allows(high, high)
    if len(by_paper) > 1 and not always:
        return "within_sampling_error"
    return "holds" if claim.published is None else "reproduced"


def agreement(claim: Claim, by_paper: Floats) -> str:
    """Whether this table bears it out: on the split that is shown, on other splits, or not."""
    if claim.value is None or np.isnan(by_paper).all() or not claim.allows(*spread(by_paper)):
        return "no"
    return "yes" if claim.allows(by_paper[0], by_paper[0]) else "on_other_splits"


def judge(
    claims: list[Claim],
    by_paper: dict[str, Floats],
    sound: dict[str, Estimate],
    needs_no_table: set[str],
    synthetic: bool,
) -> pd.DataFrame:
    rows = []
    for claim in claims:
        name = claim.quantity
        values = by_paper.get(name, np.array([np.nan]))
        estimate = sound.get(name, Estimate(np.nan))
        if claim.value is None:
            found = "untestable"
        elif name in needs_no_table:
            found = verdict(claim, values, estimate)
            # The paper says what it means to compute, and its code computes something else.
            if found == "differs" and claim.fault and claim.allows(estimate[0], estimate[0]):
                found = "artefact"
        elif synthetic or name not in by_paper:
            found = "needs_real_table"
        else:
            found = verdict(claim, values, estimate)
        low, high = spread(values) if len(values) > 1 else (np.nan, np.nan)
        rows.append(
            {
                "claim": name,
                "section": claim.section,
                "relation": claim.relation,
                "published": claim.published,
                "published_up_to": claim.up_to,
                "digits": claim.digits,
                "criterion": claim.criterion,
                "paper_method": values[0],
                "paper_low": low,
                "paper_high": high,
                "sound_method": estimate[0],
                "low": estimate[1],
                "high": estimate[2],
                "verdict": found,
                "agrees": agreement(claim, values),
                "needs_table": name not in needs_no_table,
                "fault": claim.fault or "",
                **{f"statement_{language}": text for language, text in claim.statement.items()},
            }
        )
    return pd.DataFrame(rows)
