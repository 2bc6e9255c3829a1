"""Which files the settings name, and how they are shared out between jobs."""

import glob
import math
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from lane_departure.core.errors import InputError
from lane_departure.inputs.archives import is_clutter
from lane_departure.inputs.locations import refuse_braces, refuse_generated
from lane_departure.logs.settings import DriveSettings


@dataclass(frozen=True)
class Batch:
    """What one job reads."""

    logs: dict[str, Path]
    """By label."""
    side_table: Path | None = None

    @property
    def files(self) -> list[Path]:
        return [*self.logs.values(), *filter(None, [self.side_table])]


def plan_batches(settings: DriveSettings, generated: list[Path]) -> list[Batch]:
    """The logs in batches. None may lie in the `generated` folders, which a run clears out."""
    paths, side_table = log_files(settings), vehicle_file(settings)
    inputs = [*paths, *filter(None, [side_table])]
    for path in inputs:
        refuse_braces(path)
    for parent in sorted({path.parent for path in inputs}):
        refuse_generated(parent, generated)
    return [Batch(logs, side_table) for logs in _in_batches(paths, settings.batch_megabytes)]


def log_files(settings: DriveSettings) -> list[Path]:
    """Every log that `logs` names as a file, a folder or a glob, in a fixed order."""
    named = Path(settings.logs or "").expanduser()
    # Path.glob takes no absolute pattern.
    matches = [named] if named.exists() else map(Path, glob.glob(str(named), recursive=True))  # noqa: PTH207
    found: set[Path] = set()
    for match in matches:
        found.update(_in_folder(match, settings.log_format.files) if match.is_dir() else [match])
    if found and (side_table := vehicle_file(settings)):
        found = {path for path in found if not path.samefile(side_table)}
    if not found:
        key = "no_matching_logs" if named.is_dir() and settings.log_format.files else "no_logs"
        raise InputError(f"drives.error.{key}", logs=str(named), files=settings.log_format.files)
    return sorted(found, key=Path.as_posix)


def vehicle_file(settings: DriveSettings) -> Path | None:
    """The side table: as named, or else in the logs' folder or the nearest one above it."""
    if settings.vehicle_table is None:
        return None
    name = Path(settings.vehicle_table.file).expanduser()
    logs = Path(settings.logs or "").expanduser()
    for folder in (Path(), logs, *logs.parents):
        if (folder / name).is_file():
            return folder / name
    raise InputError("drives.error.no_vehicle_table", file=str(name), logs=str(logs))


def _labels(paths: list[Path]) -> list[str]:
    """A short name for each file that no other has: its stem if that will do, else its path."""
    stems = [Path(path.name.removesuffix(".gz")).stem for path in paths]
    if len(set(stems)) == len(stems):
        return stems
    parts = [path.absolute().parts for path in paths]
    shared = next(i for i, names in enumerate(zip(*parts, strict=False)) if len(set(names)) > 1)
    return ["/".join(names[shared:]) for names in parts]


def _in_batches(paths: list[Path], megabytes: float) -> list[dict[str, Path]]:
    """The files by label, in consecutive batches of about equal size and about `megabytes`."""
    sizes = [path.stat().st_size + 1 for path in paths]
    share = sum(sizes) / math.ceil(sum(sizes) / (megabytes * 1e6))
    batches: dict[int, dict[str, Path]] = {}
    passed = 0
    for label, path, size in zip(_labels(paths), paths, sizes, strict=True):
        batches.setdefault(int(passed // share), {})[label] = path
        passed += size
    return list(batches.values())


def _in_folder(folder: Path, pattern: str | None) -> list[Path]:
    """Whatever is not clutter counts, so that no log is passed over for an unusual name."""

    def is_log(path: Path) -> bool:
        wanted = fnmatch(path.name.lower(), (pattern or "*").lower())
        return wanted and not is_clutter(path.relative_to(folder))

    return [path for path in folder.rglob("*") if path.is_file() and is_log(path)]
