"""Which files the settings name, and how they are shared out between jobs."""

import glob
import hashlib
import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from lane_departure.core.errors import InputError
from lane_departure.core.locations import refuse_braces, refuse_generated
from lane_departure.inputs.archives import is_clutter
from lane_departure.logs.settings import DriveSettings, LogFormat

_PICTURES_AND_NOTES = re.compile(
    r"\.(jpe?g|png|gif|bmp|tiff?|webp|heic|svg|mp4|avi|mov|mkv|hevc|h26[45]|webm|wmv|mpe?g|wav|mp3"
    r"|pdf|docx?|pptx?|rtf|html?|ya?ml|ini|dbc|py)$",
    re.I,
)
LIST_OF = "lane changes of "
_SMALLEST_COST_BYTES = 20_000  # Opening a file costs as much as reading so many bytes.


@dataclass(frozen=True)
class LogFile:
    path: str
    drive: str
    """Its name, unless the log has a column of drives."""
    vehicle: str = ""
    part: int = 0


@dataclass(frozen=True)
class Logs:
    batches: dict[str, list[LogFile]]
    """What each job reads, under a name that follows from the files' paths."""
    side_files: dict[str, str] = field(default_factory=dict)
    """The path of each side table and DBC file, by its name in the settings. A list of one drive's
    lane changes goes by LIST_OF and that drive."""
    passed_over: int = 0
    shards: int = 1
    """The number of jobs that clean the drives."""

    @property
    def files(self) -> list[LogFile]:
        return sorted((log for batch in self.batches.values() for log in batch), key=_path_of)

    def paths(self) -> list[Path]:
        """Of the logs and of the side files."""
        return [*(Path(log.path) for log in self.files), *map(Path, self.side_files.values())]


def plan_logs(
    settings: DriveSettings,
    generated: list[Path],
    results: Sequence[Path] = (),
    read_before: Sequence[Sequence[str]] = (),
) -> Logs:
    """None may lie in the `generated` folders, which a run clears out.

    `results` are the workflow's own files and folders, which may lie among the logs. The batches
    that were `read_before` stay as they are, so that an added file is all that has to be read.
    """
    named = Path(settings.logs or "").expanduser()
    form = settings.log_format
    side_names = [name for kind in form.kinds for name, _ in kind.dbc_files]
    side_names += [settings.vehicle_table.file] if settings.vehicle_table else []
    found = files_named(named)
    found = _without(found, results) or found
    side_files = {name: _side_files(name, named)[0] for name in side_names if found}
    side_files |= review_file(settings, generated) if found else {}
    changes = settings.lane_changes.file if settings.lane_changes and found else ""
    lists = _side_files(changes, named) if changes else []
    sides = {path.resolve() for path in (*side_files.values(), *lists)}
    found = [path for path in found if not sides or path.resolve() not in sides]
    parts = {path: part for path in found if (part := _part_of(path, named, form)) is not None}
    if not parts:
        patterns = [kind.files for kind in form.kinds if kind.files]
        key = "no_matching_logs" if found and patterns else "no_logs"
        raise InputError(f"drives.error.{key}", logs=str(named), files=patterns)
    for path in (*parts, *side_files.values(), *lists):
        refuse_braces(path)
    for parent in sorted({path.parent for path in (*parts, *sides)}):
        refuse_generated(parent, generated)
    names = _names(list(parts), form)
    logs = [LogFile(path.as_posix(), *names[path], part) for path, part in parts.items()]
    _require_all_parts(logs, form)
    side_files |= _lists_by_drive(changes, lists, logs)
    paths = {name: path.as_posix() for name, path in side_files.items()}
    batches = _in_batches(logs, settings.batch_megabytes, read_before)
    shards = len(_evenly(logs, settings.batch_megabytes))
    return Logs(batches, paths, len(found) - len(logs), shards)


def review_file(settings: DriveSettings, generated: list[Path]) -> dict[str, Path]:
    if not settings.review:
        return {}
    path, *others = _side_files(settings.review, Path(settings.logs or "").expanduser())
    if others:
        raise InputError("error.no_file", path=settings.review)
    refuse_braces(path)
    refuse_generated(path, generated)
    return {settings.review: path}


def _without(paths: list[Path], places: Sequence[Path]) -> list[Path]:
    """Those that are none of these files, and lie in none of these folders."""
    real = [place.resolve() for place in places]
    folders = {folder: folder.resolve() for folder in {path.parent for path in paths}}
    outside = {f for f in folders if not any(map(folders[f].is_relative_to, real))}
    return [p for p in paths if p.parent in outside and folders[p.parent] / p.name not in real]


def _lists_by_drive(named: str, lists: list[Path], logs: list[LogFile]) -> dict[str, Path]:
    """Each is for the drive that the `*` in its name stands for, or that its folder holds."""
    if len(lists) == 1 and "*" not in named and lists[0].name == Path(named).name:
        return {named: lists[0]}
    drives = {log.drive for log in logs}
    beside = defaultdict(set)
    for log in logs:
        beside[Path(log.path).parent.resolve()].add(log.drive)
    prefix, _, suffix = Path(named).stem.partition("*") if "*" in named else ("", "", "")
    by_drive: dict[str, Path] = {}
    in_folder = Counter(path.parent for path in lists)
    for path in lists:
        name = path.stem.removeprefix(prefix).removesuffix(suffix)
        neighbours = beside[path.parent.resolve()]
        if name not in drives and len(neighbours) == in_folder[path.parent] == 1:
            (name,) = neighbours
        if (first := by_drive.setdefault(LIST_OF + name, path)) != path:
            raise InputError("drives.error.two_lists", files=[str(first), str(path)], drive=name)
    return by_drive


def _require_all_parts(logs: list[LogFile], form: LogFormat) -> None:
    """Without its file of turn signals, a drive's lane changes would count as departures."""
    drives = {(log.vehicle, log.drive) for log in logs}
    for number, kind in enumerate(form.parts):
        lacking = drives - {(log.vehicle, log.drive) for log in logs if log.part == number}
        takes_its_files = (earlier.files for earlier in form.parts[:number])
        if (kind.files or "*") in (files or "*" for files in takes_its_files):
            raise InputError("drives.error.same_files", files=kind.files or "*")
        if 0 < len(lacking) <= len(drives) / 2:
            names = sorted(drive for _, drive in lacking)
            raise InputError("drives.error.part_absent", drives=names, files=kind.files)


def files_named(named: Path) -> list[Path]:
    """All that a file, a folder or a glob stands for, in a fixed order."""
    # Path.glob takes no absolute pattern.
    matches = [named] if named.exists() else map(Path, glob.glob(str(named), recursive=True))  # noqa: PTH207
    found = {
        path for match in matches for path in (match.rglob("*") if match.is_dir() else [match])
    }
    return sorted(filter(Path.is_file, found), key=Path.as_posix)


def _part_of(path: Path, named: Path, form: LogFormat) -> int | None:
    """Whatever is not clutter counts, so that no log is passed over for an unusual name."""
    if path == named and not form.parts:
        return 0
    inner = path.relative_to(named) if named in path.parents else Path(path.name)
    if is_clutter(inner):
        return None
    for number, kind in enumerate(form.kinds):
        pattern = (kind.files or "*").lower()
        if fnmatch(path.name.lower(), pattern) and (
            pattern == path.name.lower() or not _is_note(path)
        ):
            return number
    return None


def _is_note(path: Path) -> bool:
    """A picture or a document, or a text file without two lines that are rich in digits."""
    if path.suffix.lower() not in (".txt", ""):
        return _PICTURES_AND_NOTES.search(path.name) is not None
    with path.open("rb") as stream:
        lines = stream.read(20_000).replace(b"\0", b"").splitlines()
    return (
        sum(len(re.findall(rb"\d", line)) > len(b"".join(line.split())) / 4 for line in lines) < 2
    )


def _side_files(name: str, logs: Path) -> list[Path]:
    """As named, or else in the logs' folder or the nearest one above it."""
    for folder in (Path(), logs, *logs.parents):
        paths = files_named(folder / Path(name).expanduser())
        if paths := [path for path in paths if not is_clutter(Path(path.name))]:
            return paths
    raise InputError("drives.error.no_side_file", file=name, logs=str(logs))


def _names(paths: list[Path], form: LogFormat) -> dict[Path, tuple[str, str]]:
    """Each file's drive and vehicle: by `path` or, for parts, its folder; else its own name."""
    places = [path.parent if form.parts else path for path in paths]
    labels = _labels(list(dict.fromkeys(places)))
    names = {}
    for path, place in zip(paths, places, strict=True):
        said = _from_path(path, form.path) if form.path else {}
        names[path] = said.get("drive", labels[place]), said.get("vehicle", "")
    return names


def _from_path(path: Path, template: str) -> dict[str, str]:
    """A template that ends like a file's name is for the whole path; any other, for its folders."""
    pattern = re.escape(template.strip("/")).replace(r"\*", "[^/]*")
    pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>[^/]+)", pattern)
    place = path.absolute() if re.search(r"\.[\w*]+$", template) else path.absolute().parent
    if not (match := re.search(f"/{pattern}$", place.as_posix())):
        raise InputError("drives.error.path_mismatch", file=str(path), template=template)
    return match.groupdict()


def _labels(paths: list[Path]) -> dict[Path, str]:
    """A short name for each that no other has: its stem if that will do, else its path."""
    names = [Path(path.absolute().name.removesuffix(".gz")) for path in paths]
    labels = [
        name.name if path.is_dir() else name.stem for path, name in zip(paths, names, strict=True)
    ]
    if len(set(labels)) < len(labels):
        parts = [path.absolute().parts for path in paths]
        differs = (i for i, names in enumerate(zip(*parts, strict=False)) if len(set(names)) > 1)
        shared = next(differs, 0)
        labels = ["/".join(path_parts[shared:]) for path_parts in parts]
    return dict(zip(paths, labels, strict=True))


def _path_of(log: LogFile) -> str:
    return log.path


def _in_batches(
    logs: list[LogFile], megabytes: float, read_before: Sequence[Sequence[str]]
) -> dict[str, list[LogFile]]:
    unread = {log.path: log for log in logs}
    batches = [[*map(unread.pop, paths)] for paths in read_before if {*paths} <= unread.keys()]
    batches += _evenly(list(unread.values()), megabytes) if unread else []
    return {
        hashlib.sha256(ascii([*map(_path_of, batch)]).encode()).hexdigest()[:10]: batch
        for batch in sorted(batches, key=lambda batch: batch[0].path)
    }


def _evenly(logs: list[LogFile], megabytes: float) -> list[list[LogFile]]:
    """Consecutive batches of about equal size, and about `megabytes`."""
    sizes = [max(Path(log.path).stat().st_size, _SMALLEST_COST_BYTES) for log in logs]
    share = sum(sizes) / math.ceil(sum(sizes) / (megabytes * 1e6))
    batches: dict[int, list[LogFile]] = {}
    passed = 0
    for log, size in zip(logs, sizes, strict=True):
        batches.setdefault(int(passed // share), []).append(log)
        passed += size
    return list(batches.values())
