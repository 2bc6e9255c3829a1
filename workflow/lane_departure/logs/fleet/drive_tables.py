"""Long tables with a `drive` and a `time`, written drive by drive and read back in parts."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from lane_departure.core.arrays import Columns, Mask
from lane_departure.logs.drives.spans import Spans
from lane_departure.logs.recordings.sample_files import compact_writer

_ROWS_PER_GROUP = 40_000  # The least that can be read at once. As frames, it is about an hour.


class DriveTableWriter:
    """Writes a Parquet file at `path`, and holds only a few rows at a time. Use it in a `with`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._open_files = ExitStack()
        self._writer: Any = None
        self._waiting: list[Any] = []
        self._waiting_rows = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._open_files:
            self._flush()

    def add(self, drive: str, columns: Columns) -> None:
        """Add rows of one drive. All drives have the same columns."""
        rows = len(columns["time"])
        names = pa.DictionaryArray.from_arrays(np.zeros(rows, dtype=np.int32), [drive])
        self._waiting.append(pa.table({"drive": names} | columns))
        self._waiting_rows += rows
        if self._waiting_rows >= _ROWS_PER_GROUP / 2:
            self._flush()

    def _flush(self) -> None:
        if self._waiting:
            table = pa.concat_tables(self._waiting).combine_chunks()
        else:
            table = pa.table({"drive": pa.array([], pa.string()), "time": np.empty(0)})
        if self._writer is None:
            stream = self._open_files.enter_context(self._path.open("wb"))
            self._writer = self._open_files.enter_context(compact_writer(stream, table.schema))
        if table.num_rows:
            self._writer.write_table(table, row_group_size=_ROWS_PER_GROUP)
        self._waiting = []
        self._waiting_rows = 0


def read_drive_table(path: Path, columns: Sequence[str] | None = None) -> pd.DataFrame:
    """Return the table at `path`, or just some of its `columns`."""
    with pq.ParquetFile(path) as file:
        return _as_frame(file.read(columns, use_threads=False))


def read_spans(
    paths: Sequence[Path], spans: Mapping[str, Spans], columns: Sequence[str]
) -> pd.DataFrame:
    """Return the rows of the tables at `paths` that lie in the `spans` of their drive.

    They come in order of the drives, with just these `columns`.
    """
    names = np.array(sorted(spans), dtype=object)
    parts = []
    for path in paths:
        with pq.ParquetFile(path) as file:
            groups = []
            for number in range(file.num_row_groups):
                drives = file.metadata.row_group(number).column(0).statistics
                if names.searchsorted(drives.min) < names.searchsorted(drives.max, side="right"):
                    groups.append(number)
            if groups:
                table = _as_frame(file.read_row_groups(groups, columns, use_threads=False))
                parts.append(table[lies_in(table, spans)])
    if not parts:
        return pd.DataFrame(columns=list(columns))
    return pd.concat(parts).sort_values("drive", kind="stable", ignore_index=True)


def lies_in(table: pd.DataFrame, spans: Mapping[str, Spans], end: str = "") -> Mask:
    """Return whether each row's `time` lies in the `spans` of its `drive`.

    If a column is named as the `end`, any part of the time until then will do.
    """
    is_inside = np.zeros(len(table), dtype=bool)
    if not len(table):
        return is_inside
    starts = table["time"].to_numpy(float)
    ends = np.nextafter(table[end or "time"].to_numpy(float), np.inf)
    for drive, rows in table.groupby("drive").indices.items():
        if drive in spans:
            is_inside[rows] = spans[str(drive)].meets(starts[rows], ends[rows])
    return is_inside


def each_drive(table: pd.DataFrame) -> Iterator[tuple[str, Columns]]:
    """Yield each drive's name and its other columns, from a table with its rows together."""
    if table.empty:
        return
    numbers, names = pd.factorize(table["drive"])
    edges = np.searchsorted(numbers, np.arange(len(names) + 1))
    columns = {name: table[name].to_numpy() for name in table.columns.drop("drive")}
    for number, drive in enumerate(names):
        rows = slice(edges[number], edges[number + 1])
        yield drive, {name: values[rows] for name, values in columns.items()}


def _as_frame(table: Any) -> pd.DataFrame:
    table = table.set_column(0, "drive", table["drive"].cast(pa.large_string()))
    frame: pd.DataFrame = table.to_pandas(use_threads=False, split_blocks=True, self_destruct=True)
    return frame
