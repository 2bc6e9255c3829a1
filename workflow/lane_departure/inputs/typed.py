"""Tables whose columns have types already: Parquet files, and data frames."""

import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lane_departure.inputs.layout import unique_names
from lane_departure.inputs.limits import within_limits
from lane_departure.inputs.sheet import Sheet


def parquet_sheet(path: Path) -> Sheet:
    with path.open("rb") as stream:
        file = pq.ParquetFile(stream, arrow_extensions_enabled=True)
        meta = file.metadata
        size = sum(meta.row_group(i).total_byte_size for i in range(meta.num_row_groups))
        rows = meta.num_rows
        columns = meta.num_columns
        within_limits(path, rows=rows, columns=columns, cells=rows * columns, bytes=size)
        table = file.read()
    # Parquet has no type for numbers that are categories, so pandas notes it beside the data.
    notes = (table.schema.pandas_metadata or {}).get("columns", [])
    categories = {note["field_name"] for note in notes if note["pandas_type"] == "categorical"}
    return _sheet(path.name, table.column_names, table.columns, categories)


def frame_sheet(frame: pd.DataFrame) -> Sheet:
    table = _as_arrow(frame)
    return _sheet("DataFrame", table.column_names, table.columns, set())


def save_frame(frame: pd.DataFrame, path: Path) -> None:
    """As Parquet. An index that has a name is a column too."""
    pq.write_table(_as_arrow(frame.reset_index() if any(frame.index.names) else frame), path)


def _as_arrow(frame: pd.DataFrame) -> pa.Table:
    frame = frame.set_axis(unique_names([*map(str, frame.columns)], frame.shape[1]), axis="columns")
    mixed = dict.fromkeys(frame.columns[frame.dtypes == np.dtype(object)], "str")
    return pa.Table.from_pandas(frame.astype(mixed), preserve_index=False)


def _sheet(file: str, given: list[str], columns: list[pa.Array], categories: set[str]) -> Sheet:
    names = unique_names(given, len(given))
    cells = pd.DataFrame(dict(zip(names, map(_cells, columns), strict=True)), copy=False)
    declared = frozenset(
        name
        for name, stored_name, column in zip(names, given, columns, strict=True)
        if stored_name in categories or pa.types.is_dictionary(column.type)
    )
    return Sheet(file, cells.set_axis(pd.RangeIndex(1, len(cells) + 1)), categories=declared)


def _cells(column: pa.Array) -> "pd.Series[float] | pd.Series[str]":
    """Numbers stay numbers, and a duration is its seconds. All else is text."""
    kind = column.type
    types = pa.types
    if types.is_dictionary(kind):
        return _cells(column.cast(kind.value_type))
    if types.is_duration(kind):
        return pd.Series(column.to_pandas()).dt.total_seconds()
    if types.is_integer(kind):  # As floats, long identifiers would lose their last digits.
        return pd.Series(pd.arrays.ArrowExtensionArray(column))
    if types.is_floating(kind) or types.is_decimal(kind):
        return pd.Series(column.cast(pa.float64()).to_numpy(zero_copy_only=False), copy=False)
    try:
        text = column.cast(pa.large_string()) if kind != pa.uuid() else None
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        text = None
    text = text or pa.array(map(_spelt, column.to_pylist()), pa.large_string())
    return pd.Series(pc.utf8_trim_whitespace(text.fill_null("")), dtype="str")


def _spelt(value: bytes | uuid.UUID | object) -> str | None:
    return None if value is None else value.hex() if isinstance(value, bytes) else str(value)
