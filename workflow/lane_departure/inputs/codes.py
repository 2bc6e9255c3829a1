"""Numbers that are no measurements: codes for "no value", such as −999."""

import re
from itertools import product

import numpy as np

from lane_departure.core.arrays import Floats
from lane_departure.core.errors import InputError
from lane_departure.inputs.columns import FEW_VALUES
from lane_departure.inputs.sheet import Sheet

_LARGEST = 1e30  # Loggers write the largest float32, 3.4e38, for an invalid reading.
_USUAL_CODE = re.compile(r"-?9[9.]*[789]|-[19]|-?8{3,}|255|-?3276[78]|65535|-10{2,}")
# How far a code lies from the other values, in units of their range. Beside a few levels, any
# value must lie as far as an unusual one.
_FAR_IF_USUAL = 1
_FAR = 10
_MOST_CODES = 3  # on each side


def refuse_codes(sheet: Sheet, name: str, values: Floats, measured: list[float]) -> None:
    """`measured` holds the values that the user has declared to be real."""
    sheet.refuse(name, np.abs(values) > _LARGEST, "error.too_large", as_missing=True)
    others = values[~np.isnan(values) & ~np.isin(values, measured)]
    if codes := far_repeats(others):
        coded = np.isin(values, codes)
        rest = others[~np.isin(others, codes)]
        spelt = [f"{code:.15g}" for code in codes]
        raise InputError(
            "error.codes",
            file=sheet.file,
            column=name,
            line=int(sheet.cells.index[int(coded.argmax())]),
            count=int(coded.sum()),
            codes=",".join(spelt),
            low=rest.min(),
            high=rest.max(),
        ).proposing(missing={name: spelt})


def far_repeats(values: Floats) -> list[float]:
    """The values that repeat, far from all the others. A floor or a cap lies right beside them."""
    distinct, counts = np.unique(values, return_counts=True)
    for below, above in product(range(_MOST_CODES, -1, -1), repeat=2):
        end = len(distinct) - above
        outer = [*range(below), *range(end, len(distinct))]
        if not 0 < 2 * len(outer) <= end - below or counts[outer].min() < 2:
            continue
        low = distinct[below]
        high = distinct[end - 1]
        codes = distinct[outer]
        usual = [_USUAL_CODE.fullmatch(f"{code:.15g}") is not None for code in codes]
        far = np.where(np.array(usual) & (end - below > FEW_VALUES), _FAR_IF_USUAL, _FAR)
        if (np.maximum(low - codes, codes - high) > (high - low) * far).all() and 1 not in codes:
            return [float(code) for code in codes]
    return []
