"""Numbers that are no measurements: codes for "no value", such as −999."""

from itertools import product

import numpy as np

from lane_departure.core.arrays import Floats
from lane_departure.core.errors import InputError
from lane_departure.inputs.columns import FEW_VALUES
from lane_departure.inputs.sheet import Sheet

_LARGEST = 1e30  # Loggers write the largest float32, 3.4e38, for an invalid reading.
_MOST_CODES = 3  # on each side


def refuse_codes(sheet: Sheet, name: str, values: Floats, measured: list[float]) -> None:
    """`measured` holds the values that the user has declared to be real."""
    sheet.refuse(name, np.abs(values) > _LARGEST, "error.too_large")
    others = values[~np.isnan(values) & ~np.isin(values, measured)]
    if codes := far_repeats(others):
        coded, rest = np.isin(values, codes), others[~np.isin(others, codes)]
        raise InputError(
            "error.codes",
            file=sheet.file,
            column=name,
            line=int(sheet.cells.index[int(coded.argmax())]),
            count=int(coded.sum()),
            codes=",".join(f"{code:.15g}" for code in codes),
            low=rest.min(),
            high=rest.max(),
        )


def far_repeats(values: Floats) -> list[float]:
    """The values that repeat, and lie farther from all the others than those are wide.

    A floor or a cap lies right beside the others, and so is not among them.
    """
    distinct, counts = np.unique(values, return_counts=True)
    for below, above in product(range(_MOST_CODES, -1, -1), repeat=2):
        end = len(distinct) - above
        outer = [*range(below), *range(end, len(distinct))]
        if not 0 < 2 * len(outer) <= end - below or counts[outer].min() < 2:
            continue
        low, high = distinct[below], distinct[end - 1]
        gaps = np.maximum(low - distinct[outer], distinct[outer] - high)
        # It takes more where a gap means less: for a zero, a mere pair, or beside a few levels.
        weak = (counts[outer] < 3) | (end - below <= FEW_VALUES)
        widths = np.select([weak, distinct[outer] == 0], [5, 3], default=1)
        if (gaps > widths * (high - low)).all():
            return [float(code) for code in distinct[outer]]
    return []
