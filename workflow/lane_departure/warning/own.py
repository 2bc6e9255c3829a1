"""A user's own algorithm: a class that gets one frame after another, and is judged as written."""

import sys
import traceback
from collections import namedtuple
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import invalidate_caches
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Integers
from lane_departure.core.errors import InputError
from lane_departure.core.progress import progress
from lane_departure.logs.drives.features import FEATURES
from lane_departure.logs.sides import SIDES
from lane_departure.warning.driving import Driving
from lane_departure.warning.frame_timeline import Alarms
from lane_departure.warning.own_imports import FreshFinder
from lane_departure.warning.system_runs import SystemRun

CLASS = "LaneWarning"
_MEASURED = ("time", "margin_left", "margin_right", "side", *FEATURES, "on_duty")
_FIELDS = (*_MEASURED, "signal_left", "signal_right")
Frame = namedtuple("Frame", _FIELDS)  # type: ignore[misc]
Imported = dict[str, str]
"""Is filled with the path and the checksum of each module beside it that an algorithm imports."""


def warned_sides(path: Path, tracks: pd.DataFrame, imported: Imported | None = None) -> Integers:
    """For each row of the `tracks`, the bit of the side that the algorithm warns of, or 0."""
    frames = tracks.reset_index(drop=True).dropna(subset="since")  # those of the camera
    signals = {f"signal_{side}": frames["signalling"] & bit > 0 for side, bit in SIDES.items()}
    columns = [frames.assign(**signals)[name].to_numpy() for name in _FIELDS]
    sides = np.zeros(len(tracks), dtype=np.int64)
    with _loaded(path, {} if imported is None else imported) as algorithm:
        for drive, rows in progress(list(frames.groupby("drive", sort=False).indices.items())):
            values = zip(*(column[rows].tolist() for column in columns), strict=True)
            sides[frames.index[rows]] = _run(algorithm, path, str(drive), map(Frame._make, values))
    return sides


def own_system_runs(
    paths: Mapping[str, Path], driving: Driving, imported: Imported | None = None
) -> list[SystemRun]:
    tracks = driving.timeline.tracks
    return [
        own_system_run(name, driving, warned_sides(paths[name], tracks, imported)) for name in paths
    ]


def own_system_run(name: str, driving: Driving, sides: Integers) -> SystemRun:
    """An alarm lasts while the algorithm names the same side, and the camera keeps the lines."""
    timeline = driving.timeline
    sides = np.pad(sides, (0, len(timeline.clock) - len(sides)))
    firsts = np.flatnonzero(timeline.camera_resumes | (np.diff(sides, prepend=0) != 0))
    lasts = np.append(firsts[1:], len(sides)) - 1
    alarms = Alarms(timeline.clock[firsts], timeline.clock[lasts], sides[firsts])
    return SystemRun(name, driving, alarms.take(alarms.sides > 0), driving.everywhere)


def _run(algorithm: type, path: Path, drive: str, frames: Iterator[Any]) -> list[int]:
    sides = []
    frame = next(frames)
    try:
        update = algorithm().update
        while frame is not None:
            said = update(frame)
            if said is not None and not (isinstance(said, str) and said in SIDES):
                where = {"file": str(path), "drive": drive, "time": frame.time}
                raise InputError("drives.error.own_answer", value=repr(said)[:60], **where)
            sides.append(SIDES[said] if said else 0)
            frame = next(frames, None)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        fault = _fault(error, path) | {"drive": drive, "time": frame.time}
        raise InputError("drives.error.own_failed", **fault) from None
    return sides


@contextmanager
def _loaded(path: Path, imported: Imported) -> Iterator[type]:
    """The file's class. It may import the modules beside it, which are read anew each time."""
    folder = path.resolve().parent
    module = ModuleType("own_lane_warning")
    module.__file__ = str(path.resolve())
    known = set(sys.modules)
    sys.modules[module.__name__] = module  # A dataclass looks for its module there.
    sys.path.insert(0, str(folder))
    finder = FreshFinder(lambda file: _is_beside(file, folder))
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    try:
        invalidate_caches()
        yield _class_in(module, path)
    finally:
        sys.meta_path.remove(finder)
        for file, sha256 in finder.checksums.items():
            imported[(path.parent / file.relative_to(folder)).as_posix()] = sha256
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - known:
            if _is_beside(getattr(sys.modules[name], "__file__", None), folder):
                del sys.modules[name]


def _class_in(module: ModuleType, path: Path) -> type:
    try:
        exec(compile(path.read_bytes(), str(module.__file__), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError("drives.error.own_unreadable", **_fault(error, path)) from None
    algorithm = getattr(module, CLASS, None)
    if not (isinstance(algorithm, type) and hasattr(algorithm, "update")):
        raise InputError("drives.error.own_class", file=str(path), name=CLASS)
    return algorithm


def _is_beside(file: str | None, folder: Path) -> bool:
    """Installed libraries are not, though their environment may lie in the same folder."""
    path = Path(file or "")
    is_installed = "site-packages" in path.parts or path.is_relative_to(Path(__file__).parents[1])
    return path.is_relative_to(folder) and not is_installed


def _fault(error: BaseException, path: Path) -> dict[str, object]:
    """The last line of the user's own code that was running, and what went wrong there."""
    places = [(at.filename, at.lineno) for at in traceback.extract_tb(error.__traceback__)]
    said = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError):
        places = [*places, (error.filename or "", error.lineno)]
        said = f"SyntaxError: {error.msg}"
    folder = path.resolve().parent
    own = [(file, line) for file, line in places if _is_beside(file, folder)]
    if not own:  # such as a call with the wrong arguments
        return {"where": str(path), "error": said}
    file, line = own[-1]
    where = InputError(
        "drives.error.own_line", file=str(path.parent / Path(file).relative_to(folder)), line=line
    )
    return {"where": where, "error": said}
