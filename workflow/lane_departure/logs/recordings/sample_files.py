"""Stores the samples of a batch of logs in a Parquet file, and reads some drives back.

Each row carries a hash of its drive's name, and each row group holds a range of hashes. So whoever
wants a range of hashes need read only a few row groups of each file.
"""

import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lane_departure.logs.recordings.mapping import LOGGED
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.units import UNITS, WARNING_PREFIX

_HASH_COUNT = 2**16
_MOST_GROUPS_PER_PIECE = 16
_TEXT_COLUMNS = ["drive", "vehicle", "file"]
_FLAG_COLUMNS = ["time_of_day", "named_in_log", "has_signal", "unit_unstated", "of_other_signal"]


def hashes_of_shard(number: int, shard_count: int) -> range:
    """Return the hashes of the drives in shard `number` (from 0), out of `shard_count` shards."""
    first = _HASH_COUNT * number // shard_count
    after_last = _HASH_COUNT * (number + 1) // shard_count
    return range(first, after_last)


def write_samples(pieces: Iterable[pd.DataFrame], settings: DriveSettings, path: Path) -> None:
    """Write the `pieces` of `Reader.samples` to a file at `path`, one after another."""
    schema = _schema(settings)
    repetitive = [*_TEXT_COLUMNS, "hash", "start"]
    with (
        path.open("wb") as stream,
        pq.ParquetWriter(stream, schema, use_dictionary=repetitive, compression="none") as writer,
    ):
        for piece in pieces:
            _write_piece(piece, schema, writer)


def _schema(settings: DriveSettings) -> Any:
    """Return a schema with every column that a piece may have. The last one is `hash`."""
    systems = {LOGGED}
    for kind in settings.log_format.kinds:
        systems.update(WARNING_PREFIX + name for name in kind.warnings)
    types = dict.fromkeys(_TEXT_COLUMNS, pa.dictionary(pa.int32(), pa.string()))
    types |= dict.fromkeys(_FLAG_COLUMNS, pa.bool_())
    types |= dict.fromkeys(["start", *UNITS, *sorted(systems)], pa.float64())
    types["hash"] = pa.int32()
    return pa.schema(types)


def _write_piece(piece: pd.DataFrame, schema: Any, writer: Any) -> None:
    """Write a piece as one row group for each range of hashes that its drives fall in."""
    drives = piece["drive"].astype("category").cat
    hashes = [zlib.crc32(name.encode()) % _HASH_COUNT for name in drives.categories]
    piece["hash"] = np.array(hashes, dtype=np.int32)[drives.codes]
    table = _as_arrow_table(piece, schema)

    groups = sorted({value * _MOST_GROUPS_PER_PIECE // _HASH_COUNT for value in hashes})
    if len(groups) == 1:
        writer.write_table(table)
        return
    group_of_row = piece["hash"].to_numpy() * _MOST_GROUPS_PER_PIECE // _HASH_COUNT
    for group in groups:
        writer.write_table(table.filter(group_of_row == group))


def _as_arrow_table(piece: pd.DataFrame, schema: Any) -> Any:
    """Return the piece with all columns of the schema. Those that it lacks are empty."""
    columns = []
    for column in schema:
        if column.name in piece:
            columns.append(pa.array(piece[column.name], from_pandas=True).cast(column.type))
        else:
            columns.append(pa.nulls(len(piece), column.type))
    return pa.table(columns, schema=schema)


def read_samples(paths: Sequence[Path], hashes: range) -> pd.DataFrame:
    """Return the samples in the files at `paths` whose drives have one of these `hashes`.

    Columns that are empty in all row groups that were read are left out, except for `time`.
    """
    tables = []
    for path in paths:
        with pq.ParquetFile(path, read_dictionary=_TEXT_COLUMNS) as file:
            table = _rows_with_hashes(file, hashes)
        if table is not None and table.num_rows:
            tables.append(table)
    if not tables:
        return pd.DataFrame()
    table = pa.concat_tables(tables, promote_options="default")
    # Arrow frees each column as it is converted, but only if nothing else refers to it.
    tables.clear()
    samples: pd.DataFrame = table.to_pandas(split_blocks=True, self_destruct=True)
    pa.default_memory_pool().release_unused()
    return samples


def _rows_with_hashes(file: Any, hashes: range) -> Any:
    """Return an Arrow table of a file's rows with these hashes, or None if no group has any."""
    hash_position = file.metadata.num_columns - 1
    groups = {}
    has_other_hashes = False
    for number in range(file.num_row_groups):
        group = file.metadata.row_group(number)
        if not group.num_rows:
            continue
        stored = group.column(hash_position).statistics
        if stored.max >= hashes.start and stored.min < hashes.stop:
            groups[number] = group
            if stored.min < hashes.start or stored.max >= hashes.stop:
                has_other_hashes = True
    if not groups:
        return None

    columns = []
    for position, name in enumerate(file.schema.names):
        value_counts = (group.column(position).statistics.num_values for group in groups.values())
        if name == "time" or any(value_counts):
            columns.append(name)
    table = file.read_row_groups(list(groups), columns, use_threads=False)
    if has_other_hashes:
        table = table.filter((pc.field("hash") >= hashes.start) & (pc.field("hash") < hashes.stop))
    return table.drop_columns("hash")
