"""Many logs to one table of frames, in three steps that each job can take on its own.

Files are read in batches. A drive may span batches, so each batch deals its samples out to
shards by drive, and each shard is labelled whole. Only the frames are gathered in one place.
"""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from lane_departure.core.arrays import Tables
from lane_departure.core.contracts import FATES
from lane_departure.core.errors import InputError
from lane_departure.core.progress import progress
from lane_departure.inputs.reader import read_sheet
from lane_departure.logs.features import FEATURES
from lane_departure.logs.frames import label_drive
from lane_departure.logs.mapping import QUANTITIES, find_sources, to_samples
from lane_departure.logs.plausibility import check_logs, vital_signs
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.vehicles import look_up_vehicles, with_unique_drives

# When no row is left, the commonest fate picks the advice.
_REMEDIES = {
    **dict.fromkeys(("not_data", "no_time", "repeated_time"), "time"),
    **dict.fromkeys(("line_lost", "frozen", "lane_width", "coarse", "jump"), "lines"),
    **dict.fromkeys(("no_speed", "slow"), "speed"),
    **{fate: fate for fate in ("low_confidence", "over_line", "signalled")},
}
_EXCURSION_TYPES = {
    **dict.fromkeys(("drive", "vehicle"), "str"),
    "time": "float",
    "side": "str",
    **dict.fromkeys(("signalled", "counted", "departure"), "bool"),
}


def read_batch(
    logs: Mapping[str, Path], side_table: Path | None, settings: DriveSettings
) -> Tables:
    """`samples` of these logs, the `columns` that each file gave, and its `lines` without data."""
    samples, columns = [], []
    lines: Counter[str] = Counter()
    for label, path in progress(logs.items()):
        sheet = read_sheet(path, settings.log_format.read)
        samples.append(to_samples(sheet, settings.log_format, label))
        lines.update(
            "cut_off" if why == "cut_off" else "not_data" for why in sheet.skipped.values()
        )
        sources = find_sources(sheet, settings.log_format)
        taken = [(name, str(source.column)) for name in sources for source in sources[name]]
        ignored = set(sheet.names) - {column for _, column in taken}
        columns += taken + [("ignored", column) for column in sheet.names if column in ignored]
    batch = pd.concat(samples, ignore_index=True)
    if side_table and settings.vehicle_table:
        batch["vehicle"] = look_up_vehicles(batch["drive"], side_table, settings.vehicle_table)
    return {
        "samples": batch,
        "columns": _counts(Counter(columns), ["quantity", "column"], "files"),
        "lines": _counts(
            Counter({(why,): count for why, count in lines.items()}), ["fate"], "rows"
        ),
    }


def write_shards(samples: pd.DataFrame, shards: int, path: Path) -> None:
    """Store samples with a row group for each shard, so that one shard can be read alone."""
    shard_of = {drive: zlib.crc32(drive.encode()) % shards for drive in samples["drive"].unique()}
    dealt = samples.assign(shard=samples["drive"].map(shard_of))
    schema = pa.Schema.from_pandas(dealt, preserve_index=False)
    with path.open("wb") as stream, pq.ParquetWriter(stream, schema) as writer:
        for _, rows in dealt.groupby("shard"):
            writer.write_table(pa.Table.from_pandas(rows, schema, preserve_index=False))


def read_shard(batches: Sequence[Path], shard: int) -> pd.DataFrame:
    """All samples of the drives in one shard, in the order logged."""
    parts = [pd.read_parquet(path, filters=[("shard", "==", shard)]) for path in batches]
    return pd.concat(parts, ignore_index=True).drop(columns="shard")


def label_drives(samples: pd.DataFrame, settings: DriveSettings) -> Tables:
    """`frames` and `excursions` of whole drives, and a row about each in `drives`."""
    frames, excursions, drives = [], [], []
    for name, logged in progress(with_unique_drives(samples).groupby("drive")):
        drive = label_drive(logged, settings)
        frames.append(drive.frames)
        excursions.append(drive.excursions)
        fates = Counter(drive.fate.tolist())
        drives.append(
            {"drive": name, "vehicle": logged["vehicle"].iloc[0]}
            | vital_signs(logged, drive.track, settings)
            | {f"rows_{fate}": fates[fate] for fate in FATES}
        )
    return {
        "frames": _joined(frames),
        "excursions": _joined(excursions),
        "drives": pd.DataFrame(drives),
    }


def account(parts: Mapping[str, Sequence[pd.DataFrame]], settings: DriveSettings) -> Tables:
    """Check the logs as a whole; list their crossings and the fate of every row and column.

    `parts` holds `columns` and `lines` of each batch, and `drives` and `excursions` of each shard.
    """
    drives = _joined(parts["drives"]).sort_values("drive", ignore_index=True)
    check_logs(drives, settings)
    rows = pd.Series({fate: drives[f"rows_{fate}"].sum() for fate in FATES})
    for lines in parts["lines"]:
        rows[lines["fate"]] += lines["rows"].to_numpy(dtype=int)
    if not rows["used"]:
        key = f"drives.error.nothing_usable.{_REMEDIES.get(str(rows.idxmax()), 'too_short')}"
        raise InputError(key, share=rows.max() / rows.sum())

    columns = _joined(parts["columns"]).groupby(["quantity", "column"], sort=False).sum()
    order = [*QUANTITIES, "ignored"].index
    excursions = _excursions(parts["excursions"])
    described = ["drive", "vehicle", "rows", "seconds", "update_interval", "speed"]
    return {
        "crossings": excursions[excursions["counted"]]
        .drop(columns="counted")
        .astype({"signalled": int, "departure": int})
        .round({"time": 3}),
        "log_rows": pd.DataFrame({"fate": FATES, "rows": rows, "share": rows / rows.sum()}),
        "log_columns": columns.reset_index().sort_values(
            "quantity", key=lambda names: names.map(order), kind="stable"
        ),
        "log_summary": pd.DataFrame([_summary(drives, settings)]),
        "log_drives": drives[[*described, *(f"rows_{fate}" for fate in FATES[2:])]],
    }


def gather(parts: Mapping[str, Sequence[pd.DataFrame]], settings: DriveSettings) -> Tables:
    """The `frames` to model, the `tracks` that they were taken from, and all `excursions`.

    From here on `vehicle` is whatever stays together in a split. That is the drive if the
    settings say so, or if one vehicle made all the drives.
    """
    tracks = _joined(parts["frames"]).sort_values(["drive", "time"], ignore_index=True)
    excursions = _excursions(parts["excursions"])
    if settings.split_by == "drive" or tracks["vehicle"].nunique() == 1:
        tracks["vehicle"], excursions["vehicle"] = tracks["drive"], excursions["drive"]
    frames = tracks[tracks["used"]].reset_index(drop=True)
    position = ["drive", "vehicle", "time", "margin_left", "margin_right"]
    return {
        "frames": frames.drop(columns=["used", "offset_ahead"]).assign(row=frames.index + 1),
        "tracks": tracks[[*position, *FEATURES, "offset_ahead"]],
        "excursions": excursions,
    }


def require_departures(gathered: Tables, folds: int, settings: DriveSettings) -> None:
    """The test part and every fold each need a vehicle of their own that departs."""
    frames, excursions = gathered["frames"], gathered["excursions"]
    departing = frames[frames["departure"] == 1]
    if departing.empty:
        signalled = (excursions["counted"] & excursions["signalled"]).sum()
        raise InputError(
            "drives.error.no_departures", signalled=signalled, width=settings.vehicle_width
        )
    vehicles, drives = departing["vehicle"].nunique(), departing["drive"].nunique()
    if vehicles <= folds:
        key = "few_vehicles" if drives > folds else "few_drives"
        raise InputError(f"drives.error.{key}", vehicles=vehicles, drives=drives, needed=folds + 1)


def _summary(drives: pd.DataFrame, settings: DriveSettings) -> dict[str, object]:
    return {
        "drives": len(drives),
        "vehicles": drives["vehicle"].nunique(),
        "hours": drives["seconds"].sum() / 3600,
        "update_interval": drives["update_interval"].median(),
        "speed": drives["speed"][drives["rows_used"] > 0].median(),
        "horizon": settings.horizon,
        "vehicle_width": settings.vehicle_width,
        "signalled": settings.signalled,
    }


def _counts(counts: Counter[tuple[str, ...]], keys: list[str], name: str) -> pd.DataFrame:
    return pd.DataFrame([(*key, count) for key, count in counts.items()], columns=[*keys, name])


def _joined(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    # An empty table has no types, and would turn those of the others into objects.
    filled = [table for table in tables if not table.empty]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()


def _excursions(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    excursions = _joined(parts).reindex(columns=list(_EXCURSION_TYPES)).astype(_EXCURSION_TYPES)
    return excursions.sort_values(["drive", "time"], ignore_index=True)
