"""What a model was trained on, so that it need not pass a verdict on what it has never seen."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.errors import InputError
from lane_departure.core.rows import Rows
from lane_departure.inputs.number_cells import MISSING_WORDS
from lane_departure.inputs.sheet import text_keys, value_keys

NEW_CATEGORY = -1.0
_ROWS_TO_JUDGE_A_UNIT = 5


@dataclass(frozen=True)
class Span:
    """One feature in the training rows: its ends, and those of its middle 98%."""

    least: float
    low: float
    high: float
    most: float


@dataclass(frozen=True)
class TrainingRange:
    spans: dict[str, Span]
    categories: dict[str, dict[str, float]]
    """For each feature that is no number, the number of each category in the training rows."""

    @classmethod
    def of(cls, training: Rows) -> Self:
        spans = {}
        categories = {}
        for name, column in zip(training.names, training.values.T, strict=True):
            if name in training.categories:
                codes = np.unique(column)
                spelt = pd.Series(training.categories[name]).iloc[codes.astype(int)]
                categories[name] = {
                    key: code
                    for keys in (_loose_keys(spelt), text_keys(spelt))
                    for key, code in zip(keys, codes.tolist(), strict=True)
                }
            elif not np.isnan(column).all():
                spans[name] = Span(*np.nanquantile(column, [0, 0.01, 0.99, 1]).tolist())
        return cls(spans, categories)

    def as_numbers(self, column: "pd.Series[str]") -> Floats:
        if column.name not in self.categories:
            return np.asarray(column, dtype=np.float64)
        known = self.categories[str(column.name)]
        codes = text_keys(column).map(known).fillna(_loose_keys(column).map(known))
        return np.asarray(codes.fillna(NEW_CATEGORY), dtype=np.float64)

    def check(self, rows: pd.DataFrame, same_units: bool) -> None:
        self._require_values(rows)
        if not same_units:
            self._require_same_units(rows)

    def _require_values(self, rows: pd.DataFrame) -> None:
        """Stops at a column that is wholly empty, which no median can stand in for."""
        for name, column in rows.items() if len(rows) > 1 else ():
            known = self.categories.get(str(name), {})
            is_empty = column.isna().all() if name in self.spans else (column == "").all()
            if is_empty and "" not in known and (name in self.spans or known):
                raise InputError("error.empty_feature", column=name)

    def far_outside(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Which cells lie beyond the training range by more than half its width."""
        far = {}
        for name, span in self.spans.items():
            room = (span.most - span.least) / 2 + 1e-9 * abs(span.most)
            far[name] = (rows[name] < span.least - room) | (rows[name] > span.most + room)
        return pd.DataFrame(far, index=rows.index, dtype=bool)

    def _require_same_units(self, rows: pd.DataFrame) -> None:
        """Stops if most of a column lies outside the training range, or all of it is tiny."""
        for name, span in self.spans.items():
            values = rows[name].dropna()
            width = span.high - span.low
            if len(values) < _ROWS_TO_JUDGE_A_UNIT or not width:
                continue
            outside = ~values.between(span.low - width / 10, span.high + width / 10)
            # An offset in m, where training had cm, stays inside the range.
            shrunk = values.abs().max() < width / 20 and values.nunique() > 20
            if outside.mean() > 0.5 or shrunk:
                raise InputError(
                    "error.other_unit",
                    column=name,
                    new_low=values.min(),
                    new_high=values.max(),
                    low=span.least,
                    high=span.most,
                )


def _loose_keys(cells: "pd.Series[str]") -> "pd.Series[str]":
    """What is left after a program has read `007` as a number, or `NA` as an empty cell."""
    keys = value_keys(cells)
    return keys.mask(keys.isin(MISSING_WORDS), "")
