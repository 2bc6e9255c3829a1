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
Scores: TypeAlias = Floats
# Arrays of one length. Over thousands of short drives, a DataFrame costs more than the arithmetic.
Columns: TypeAlias = dict[str, np.ndarray]
Tables: TypeAlias = dict[str, pd.DataFrame]


def stacked(parts: Mapping[str, Columns], key: str) -> pd.DataFrame:
    """One table of parts with the same columns, and the name of each row's part under `key`."""
    if not parts:
        return pd.DataFrame()
    names = list(next(iter(parts.values())))
    columns = {name: np.concatenate([part[name] for part in parts.values()]) for name in names}
    rows = np.repeat(np.arange(len(parts)), [len(part[names[0]]) for part in parts.values()])
    texts = {name: "str" for name, values in columns.items() if values.dtype.kind in "OU"}
    return (
        pd.DataFrame(columns)
        .astype(texts)
        .assign(**{key: pd.array(list(parts), dtype="str").take(rows)})
    )
