"""Names the drive and the vehicle of each log by its path."""

import re
from pathlib import Path
from typing import NamedTuple

from lane_departure.core.errors import InputError
from lane_departure.logs.settings import LogFormat


class PathNames(NamedTuple):
    """The names that one log's path gives. The vehicle is "" if the path gives none."""

    drive: str
    vehicle: str


def names_from_paths(paths: list[Path], log_format: LogFormat) -> dict[Path, PathNames]:
    """Return the drive and the vehicle of each of the logs at `paths`.

    The template `log_format.path` decides, as far as it goes. Otherwise a drive is named after its
    folder if it comes in parts, and after its file if not.
    """
    drive_paths = [path.parent if log_format.parts else path for path in paths]
    short_names = _short_names(list(dict.fromkeys(drive_paths)))
    names = {}
    for path, drive_path in zip(paths, drive_paths, strict=True):
        fields = _template_fields(path, log_format.path) if log_format.path else {}
        drive = fields.get("drive", short_names[drive_path])
        names[path] = PathNames(drive, vehicle=fields.get("vehicle", ""))
    return names


def _template_fields(path: Path, template: str) -> dict[str, str]:
    """Return what each field of a template such as `{vehicle}/{drive}` stands for in the path.

    A template that ends like a file's name is matched with the end of the whole path, and any
    other with the last folders.
    """
    # `{drive}/*` becomes the regular expression `(?P<drive>[^/]+)/[^/]*`.
    pattern = re.escape(template.strip("/")).replace(r"\*", "[^/]*")
    pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>[^/]+)", pattern)
    has_extension = re.search(r"\.[\w*]+$", template)
    described = path.absolute() if has_extension else path.absolute().parent
    match = re.search(f"/{pattern}$", described.as_posix())
    if not match:
        raise InputError("drives.error.path_mismatch", file=str(path), template=template)
    return match.groupdict()


def _short_names(paths: list[Path]) -> dict[Path, str]:
    """Return a name for each file or folder that no other has.

    These are the stems if they all differ, and else the paths below the folder that all share.
    """
    stems = {path: _stem(path) for path in paths}
    if len(set(stems.values())) == len(paths):
        return stems
    components = {path: path.absolute().parts for path in paths}
    shared = _shared_depth(list(components.values()))
    return {path: "/".join(components[path][shared:]) for path in paths}


def _stem(path: Path) -> str:
    """Return `d1` for the file `d1.csv.gz`. A folder's name loses nothing but a `.gz`."""
    unzipped = Path(path.absolute().name.removesuffix(".gz"))
    return unzipped.name if path.is_dir() else unzipped.stem


def _shared_depth(components: list[tuple[str, ...]]) -> int:
    """Return the first depth at which paths with these components differ, or 0 if there is none."""
    shortest = min(len(of_path) for of_path in components)
    for depth in range(shortest):
        if len({of_path[depth] for of_path in components}) > 1:
            return depth
    return 0
