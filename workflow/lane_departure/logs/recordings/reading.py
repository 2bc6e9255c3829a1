"""A batch of logs to samples on disk.

A drive may span batches, so the drives are dealt out to shards, and each shard is cleaned whole. A
batch stores its samples by a hash of the drive, and so need not know how many shards there are.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lane_departure.core.arrays import Columns, Tables
from lane_departure.core.errors import InputError
from lane_departure.core.progress import progress
from lane_departure.inputs.sheet import Sheet
from lane_departure.logs.recordings.channel_samples import channel_samples
from lane_departure.logs.recordings.conversion import to_samples
from lane_departure.logs.recordings.files import LogFile
from lane_departure.logs.recordings.formats.dbc import DbcFiles
from lane_departure.logs.recordings.formats.detection import beginning, recorder_format
from lane_departure.logs.recordings.formats.recorders import Recorder
from lane_departure.logs.recordings.formats.table_logs import Irregular, TableLog, open_table
from lane_departure.logs.recordings.mapping import (
    LOGGED,
    Mapping,
    find_sources,
    lacking,
    typed_columns,
    unmapped,
)
from lane_departure.logs.recordings.mapping_evidence import MappingEvidence
from lane_departure.logs.recordings.side_tables import with_vehicles
from lane_departure.logs.recordings.starts import on_one_clock
from lane_departure.logs.settings import DriveSettings, Part
from lane_departure.logs.units import UNITS, WARNING

_JOINED_FILES = 200
_NAMES = ["drive", "vehicle"]
_HASHES, _GROUPS = 2**16, 16  # of drives; and row groups that a piece is stored in, at most
Recording = TableLog | Recorder


def open_recording(path: Path, part: Part, dbc_files: DbcFiles, streamed: bool) -> Recording:
    if kind := recorder_format(start := beginning(path)):
        return Recorder(path, kind, part, dbc_files)
    is_named_for_can = dbc_files and re.search(r"(?i)\.(asc|trc|log)(\.gz)?$", path.name)
    if is_named_for_can and not (part.columns.time or re.match(rb"(?i).*\btime", start)):
        raise InputError("drives.error.other_can_format", file=path.name)
    return open_table(path, start, part.read, streamed)


@dataclass
class Reader:
    """Reads logs, and keeps count of their columns and of their lines without data."""

    settings: DriveSettings
    side_files: dict[str, str]
    streamed: bool = True
    columns: Counter[tuple[str, str]] = field(default_factory=Counter)
    lines: Counter[str] = field(default_factory=Counter)
    findings: MappingEvidence = field(default_factory=MappingEvidence)
    _mappings: dict[object, Mapping] = field(default_factory=dict)

    def samples(self, logs: Sequence[LogFile]) -> Iterator[pd.DataFrame]:
        """In pieces, each indexed by line."""
        opened = (self._open(log) for log in progress(logs))
        # Converting costs much the same for fifty rows as for thousands, so like files are joined.
        for (_, is_whole, _), alike in groupby(enumerate(opened), key=_likeness):
            files = [log_file for _, log_file in alike]
            if is_whole and len(files) > 1:
                yield self._joined(files)
            else:
                yield from (piece for file in files for piece in self._pieces(*file))

    def counts(self) -> Tables:
        columns = [(*key, count) for key, count in self.columns.items()]
        return {
            "columns": pd.DataFrame(columns, columns=["quantity", "column", "files"]),
            "lines": pd.DataFrame(self.lines.items(), columns=["fate", "rows"]),
            "findings": self.findings.table(),
        }

    def open(self, log: LogFile) -> tuple[Recording, Part]:
        part = self.settings.log_format.kinds[log.part]
        dbc_files = [(Path(self.side_files[name]), bus) for name, bus in part.dbc_files]
        try:
            return open_recording(Path(log.path), part, dbc_files, self.streamed), part
        except InputError as error:
            if self.settings.log_format.parts and error.values.get("file") == Path(log.path).name:
                error.values["file"] = log.path  # Every drive has a file of that name.
            raise

    def _open(self, log: LogFile) -> tuple[LogFile, Recording, Mapping]:
        recording, part = self.open(log)
        head = recording.head
        layout = (
            log.part,
            *head.cells.dtypes.items(),
            *head.units.items(),
            head.decimal,
            head.doubtful_marks,
            *(tuple(entry.spellings) for entry in getattr(head, "listed", {}).values()),
        )
        if layout not in self._mappings:
            self._mappings[layout] = mapping = find_sources(head, part)
            if (absent := lacking(set(mapping))) and not self.settings.log_format.parts:
                raise unmapped(head.file, absent, head.names)
        mapping = self._mappings[layout]
        taken = dict.fromkeys((n, str(source.column)) for n in mapping for source in mapping[n])
        used = {column for _, column in taken}
        self.columns.update([*taken, *(("ignored", n) for n in head.names if n not in used)])
        if isinstance(recording, Recorder):
            for quantity, typed in typed_columns(part).items():
                for column, source in zip(typed, mapping.get(quantity, []), strict=False):
                    self.findings.note_choice(quantity, column, recording.head, str(source.column))
        return log, recording, mapping

    def _pieces(
        self, log: LogFile, recording: Recording, mapping: Mapping
    ) -> Iterator[pd.DataFrame]:
        if isinstance(recording, Recorder):
            with recording:
                max_age = self.settings.cleaning.max_age
                for piece in channel_samples(recording, mapping, max_age, self.findings):
                    yield self._named(piece, [log])
            self.lines += recording.skipped
            return
        columns = [str(source.column) for sources in mapping.values() for source in sources]
        try:
            for sheet in recording.pieces(list(dict.fromkeys(columns))):
                self._count(sheet)
                samples = to_samples(sheet, mapping, self.findings)
                yield self._named(samples, [log])
        except InputError as error:
            # It may be a remark or a second header, which only reading line by line can tell.
            raise (
                Irregular() if recording.head.separator and not recording.is_whole else error
            ) from None

    def _joined(self, files: list[tuple[LogFile, Recording, Mapping]]) -> pd.DataFrame:
        sheets = [recording.head for _, recording, _ in files]
        mapping = files[0][2]
        try:
            cells = pd.concat([sheet.cells for sheet in sheets])
            samples = to_samples(replace(sheets[0], cells=cells), mapping, self.findings)
        except InputError:  # One by one, the message names the right file.
            return pd.concat(piece for file in files for piece in self._pieces(*file))
        for sheet in sheets:
            self._count(sheet)
        sizes = [len(sheet.cells) for sheet in sheets]
        return self._named(samples, [log for log, _, _ in files], sizes)

    def _named(
        self, samples: pd.DataFrame, logs: list[LogFile], sizes: list[int] | None = None
    ) -> pd.DataFrame:
        """With the names that the files give, wherever no column does, and on the part's clock.

        Names are worked out once for each run of rows that share them.
        """
        form = self.settings.log_format
        if shift := form.kinds[logs[0].part].time_shift:
            samples["time"] += shift
        if not form.start_times:
            samples = samples.drop(columns="start", errors="ignore")
        starts = np.cumsum([0, *(sizes or [len(samples)])])
        logged = [samples[name] for name in _NAMES if name in samples]
        changes = [np.flatnonzero(np.diff(column.cat.codes)) + 1 for column in logged]
        edges = np.unique(np.concatenate([starts, *changes]))
        firsts = edges[:-1]
        lengths = np.diff(edges)
        of_file = [logs[n] for n in np.searchsorted(starts, firsts, side="right") - 1]
        by_file = pd.DataFrame([(f.drive, f.vehicle) for f in of_file], None, _NAMES, "str")
        runs = samples.iloc[firsts].reindex(columns=_NAMES, fill_value="").astype("str")
        drive, vehicle = (runs[name].reset_index(drop=True) for name in _NAMES)
        in_log = drive != ""
        if not form.drives_span_files:
            drive = by_file["drive"] + "/" + drive
        drive = drive.where(in_log, by_file["drive"])
        vehicle = vehicle.mask(vehicle == "", by_file["vehicle"])
        return samples.assign(
            drive=pd.Categorical(drive).repeat(lengths),
            vehicle=pd.Categorical(vehicle).repeat(lengths),
            file=pd.Categorical([log.path for log in of_file]).repeat(lengths),
            named_in_log=in_log.to_numpy().repeat(lengths),
        )

    def _count(self, sheet: Sheet) -> None:
        self.lines.update(
            "cut_off" if why == "cut_off" else "not_data" for why in sheet.skipped.values()
        )


def _likeness(numbered: tuple[int, tuple[LogFile, Recording, Mapping]]) -> tuple[int, bool, int]:
    number, (_, recording, mapping) = numbered
    is_small = isinstance(recording, TableLog) and recording.is_whole
    is_small = is_small and len(recording.head.cells) < 5000
    return id(mapping), is_small, number // _JOINED_FILES if is_small else number


def read_batch(
    logs: Sequence[LogFile], side_files: dict[str, str], settings: DriveSettings, path: Path
) -> Tables:
    """Writes the samples to `path`. Gives the files' `columns`, and `lines` without data."""
    try:
        _write((reader := Reader(settings, side_files)).samples(logs), settings, path)
    except Irregular:
        reader = Reader(settings, side_files, streamed=False)
        _write(reader.samples(logs), settings, path)
    return reader.counts()


def _write(pieces: Iterable[pd.DataFrame], settings: DriveSettings, path: Path) -> None:
    """Each row group holds a range of hashes, so that a shard need read only a few."""
    names = [*_NAMES, "file"]
    systems = {WARNING + name for kind in settings.log_format.kinds for name in kind.warnings}
    schema = pa.schema(
        dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))
        | dict.fromkeys(("time_of_day", "named_in_log", "has_signal", "unit_unstated"), pa.bool_())
        | {"of_other_signal": pa.bool_(), "start": pa.float64()}
        | dict.fromkeys((*UNITS, *sorted({LOGGED, *systems})), pa.float64())
        | {"hash": pa.int32()}
    )
    with (
        path.open("wb") as stream,
        pq.ParquetWriter(
            stream, schema, use_dictionary=[*names, "hash", "start"], compression="none"
        ) as writer,
    ):
        for piece in pieces:
            drives = piece["drive"].astype("category").cat
            hashes = [zlib.crc32(name.encode()) % _HASHES for name in drives.categories]
            piece["hash"] = np.array(hashes, dtype=np.int32)[drives.codes]
            columns = [
                pa.array(piece[name], from_pandas=True).cast(kind)
                if name in piece
                else pa.nulls(len(piece), kind)
                for name, kind in zip(schema.names, schema.types, strict=True)
            ]
            table = pa.table(columns, schema=schema)
            groups = sorted({value * _GROUPS // _HASHES for value in hashes})
            of_row = piece["hash"].to_numpy() * _GROUPS // _HASHES if groups[1:] else None
            for group in groups:
                writer.write_table(table if of_row is None else table.filter(of_row == group))


def read_shard(
    batches: Sequence[Path],
    shard: tuple[int, int],
    settings: DriveSettings,
    side_files: dict[str, str],
) -> pd.DataFrame:
    """The samples of its drives, in the order logged and without the empty columns.

    `shard` holds its number and the count of shards.
    """
    first, after = (_HASHES * number // shard[1] for number in (shard[0], shard[0] + 1))
    tables = []
    for path in batches:
        with pq.ParquetFile(path, read_dictionary=[*_NAMES, "file"]) as file:
            groups = {n: file.metadata.row_group(n) for n in range(file.num_row_groups)}
            last = file.metadata.num_columns - 1
            spans = {n: g.column(last).statistics for n, g in groups.items() if g.num_rows}
            in_shard = [n for n, span in spans.items() if span.max >= first and span.min < after]
            filled = [
                name
                for place, name in enumerate(file.schema.names)
                if name == "time"
                or any(groups[n].column(place).statistics.num_values for n in in_shard)
            ]
            if in_shard:
                table = file.read_row_groups(in_shard, filled, use_threads=False)
                if any(spans[n].min < first or spans[n].max >= after for n in in_shard):
                    table = table.filter((pc.field("hash") >= first) & (pc.field("hash") < after))
                tables += [table.drop_columns("hash")] if table.num_rows else []
    if not tables:
        return pd.DataFrame()
    table = pa.concat_tables(tables, promote_options="default")
    tables.clear()
    samples: pd.DataFrame = table.to_pandas(split_blocks=True, self_destruct=True)
    pa.default_memory_pool().release_unused()
    return on_one_clock(with_vehicles(_by_file(samples), settings, side_files))


def _by_file(samples: pd.DataFrame) -> pd.DataFrame:
    """A file that was added later lies in a later batch, and yet may come first in its drive."""
    files = samples.pop("file").cat
    ranks = files.reorder_categories(sorted(files.categories)).cat.codes.to_numpy()
    drives = samples["drive"].cat.codes.to_numpy()
    runs = np.flatnonzero(np.diff(ranks, prepend=-1) | np.diff(drives, prepend=-1))
    if (pd.Series(ranks[runs]).groupby(drives[runs]).diff() < 0).any():
        return samples.iloc[np.argsort(ranks, kind="stable")].reset_index(drop=True)
    return samples


def drives_in(samples: pd.DataFrame) -> Iterator[tuple[str, str, Columns]]:
    """Each drive with its vehicle and its rows.

    Drives that share a name between vehicles are told apart; an unknown vehicle is its drive.
    """
    if samples.empty:
        return
    positions = samples.groupby(["drive", "vehicle"], observed=True).indices
    pairs: list[tuple[str, str]] = sorted(positions)  # type: ignore[arg-type]
    sharing = Counter(drive for drive, _ in pairs)
    columns = {
        name: samples[name].to_numpy() for name in samples.columns.drop(["drive", "vehicle"])
    }
    columns |= {
        "row": samples.index.to_numpy(),
        "has_vehicle": (samples["vehicle"] != "").to_numpy(),
    }
    for drive, vehicle in progress(pairs):
        name = f"{vehicle}/{drive}" if sharing[drive] > 1 else drive
        rows = np.asarray(positions[drive, vehicle])
        in_one_run = rows[-1] - rows[0] == len(rows) - 1  # Then no copy is needed.
        taken = slice(rows[0], rows[-1] + 1) if in_one_run else rows
        yield name, vehicle or name, {column: values[taken] for column, values in columns.items()}


def has_logged_system(
    logs: Iterable[LogFile], side_files: dict[str, str], settings: DriveSettings
) -> bool:
    if any(kind.warnings for kind in settings.log_format.kinds):
        return True
    opened = map(Reader(settings, side_files).open, logs)
    return any(LOGGED in find_sources(recording.head, part) for recording, part in opened)
