"""Names for the arrays that the library passes around."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = Integers
"""Each row's class: 1 for a departure, and 0 for none."""
Scores: TypeAlias = Floats
"""Each row's score from a model. The higher it is, the likelier is a departure."""
Columns: TypeAlias = dict[str, np.ndarray]
"""Arrays of one length. Over thousands of short drives, DataFrames cost more than the work."""
Tables: TypeAlias = dict[str, pd.DataFrame]
"""Tables by the names under which they are stored."""

_TEXT_KINDS = "OU"  # NumPy's codes for arrays of Python objects and of Unicode text


def joined(parts: list[Columns]) -> Columns:
    """Return the rows of all `parts`, one part below the other. All have the same columns."""
    columns = {}
    for name in parts[0]:
        columns[name] = np.concatenate([part[name] for part in parts])
    return columns


def stacked(parts: Mapping[str, Columns], key: str) -> pd.DataFrame:
    """Return one table with the rows of all parts, one part below the other.

    Args:
        parts: The parts by name, such as the excursions of each drive. All have the same columns.
        key: The name of an added column, which says from which part each row came.
    """
    if not parts:
        return pd.DataFrame()
    columns = joined(list(parts.values()))
    column_names = list(columns)

    # Parts of 2, 0 and 1 rows give the part numbers 0, 0, 2.
    part_lengths = [len(part[column_names[0]]) for part in parts.values()]
    part_of_row = np.repeat(np.arange(len(parts)), part_lengths)
    part_names = pd.array(list(parts), dtype="str")

    text_types = {name: "str" for name in columns if columns[name].dtype.kind in _TEXT_KINDS}
    table = pd.DataFrame(columns).astype(text_types)
    return table.assign(**{key: part_names.take(part_of_row)})
