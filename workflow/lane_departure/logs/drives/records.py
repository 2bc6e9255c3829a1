"""Turns a list of records into columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lane_departure.core.arrays import Columns


def as_columns(records: Sequence[NamedTuple], record_type: type[NamedTuple]) -> Columns:
    """Return an array for each field of `record_type`, with an element for each of the `records`.

    Each array has the type that its field declares, even if there are no records.
    """
    columns = {}
    for name, field_type in record_type.__annotations__.items():
        # NumPy's own strings have a fixed length, and would cut off a longer text put in later.
        dtype = object if field_type is str else field_type
        columns[name] = np.array([getattr(record, name) for record in records], dtype)
    return columns
