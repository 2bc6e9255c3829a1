"""Names for the arrays that the library passes around."""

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
