"""Runs a user's own warning algorithm over the drives, and turns its answers into alarms.

The user's file has a class `LaneWarning`. One instance is made for each drive. Its method `update`
gets one frame after another, and answers "left", "right" or None. An alarm lasts while it names the
same side, and the camera keeps the lines. The algorithm is judged as written: nothing tunes, mutes
or prolongs it.

If the user's code fails, the error names its line, the drive and the time.
"""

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
from lane_departure.logs.sides import LEFT, RIGHT, SIDES
from lane_departure.warning.driving import Driving
from lane_departure.warning.frame_timeline import Alarms
from lane_departure.warning.own_imports import FreshFinder
from lane_departure.warning.system_runs import SystemRun

_CLASS_NAME = "LaneWarning"
_NO_WARNING = 0  # in place of a side's bit
_LONGEST_QUOTE = 60  # characters of a wrong answer that the error repeats
_MEASURED = ("time", "margin_left", "margin_right", "side", *FEATURES, "on_duty")
_FIELDS = (*_MEASURED, "signal_left", "signal_right")
Frame = namedtuple("Frame", _FIELDS)  # type: ignore[misc]
"""What `update` gets. `docs/gate.md` describes the fields."""
Imported = dict[str, str]
"""The checksum of each module that an algorithm imported from its own folder, by path."""


def warned_sides(path: Path, tracks: pd.DataFrame, imported: Imported | None = None) -> Integers:
    """Return for each frame the side that the algorithm warns of: `LEFT`, `RIGHT`, or 0 for none.

    Args:
        path: The user's Python file.
        tracks: A row for each frame. The algorithm gets only those in which the camera had the
            lines, which are those with a value in `since`.
        imported: If given, it is filled with the modules that the algorithm imports.
    """
    if imported is None:
        imported = {}
    frames = tracks.reset_index(drop=True).dropna(subset="since")
    frames = frames.assign(
        signal_left=(frames["signalling"] & LEFT) > 0,
        signal_right=(frames["signalling"] & RIGHT) > 0,
    )
    columns = [frames[name].to_numpy() for name in _FIELDS]
    sides = np.zeros(len(tracks), dtype=np.int64)
    with _loaded(path, imported) as algorithm:
        rows_by_drive = frames.groupby("drive", sort=False).indices
        for drive, rows in progress(rows_by_drive.items()):
            answers = _run_on_drive(algorithm, path, str(drive), _as_frames(columns, rows))
            sides[frames.index[rows]] = answers
    return sides


def own_system_runs(
    paths: Mapping[str, Path], driving: Driving, imported: Imported | None = None
) -> list[SystemRun]:
    """Return a run on the driving for each algorithm. `paths` gives their files by name.

    If `imported` is given, it is filled with the modules that the algorithms import.
    """
    system_runs = []
    for name, path in paths.items():
        sides = warned_sides(path, driving.timeline.tracks, imported)
        system_runs.append(own_system_run(name, driving, sides))
    return system_runs


def own_system_run(name: str, driving: Driving, sides: Integers) -> SystemRun:
    """Return the run of the algorithm called `name`, from the `sides` that `warned_sides` gave."""
    timeline = driving.timeline
    # The timeline may end with further frames, one for each drive that was never tracked.
    sides = np.pad(sides, (0, len(timeline.clock) - len(sides)))
    # The frames are cut into spans with one answer. Within one segment, the answers 1 1 0 2 2 give
    # spans that start at the frames 0, 2 and 3, and end at 1, 2 and 4. The second is no alarm.
    answer_changes = np.diff(sides, prepend=_NO_WARNING) != 0
    firsts = np.flatnonzero(timeline.begins_camera_segment | answer_changes)
    lasts = np.append(firsts[1:], len(sides)) - 1
    spans = Alarms(timeline.clock[firsts], timeline.clock[lasts], sides[firsts])
    alarms = spans.take(spans.sides > _NO_WARNING)
    return SystemRun(name, driving, alarms)


def _as_frames(columns: list[np.ndarray], rows: Any) -> Iterator[Any]:
    """Return a `Frame` of plain Python numbers for each row. Each column holds one field."""
    values_by_field = [column[rows].tolist() for column in columns]
    # Like `zip`, `map` takes one value from each list for every call.
    return map(Frame, *values_by_field)


def _run_on_drive(algorithm: type, path: Path, drive: str, frames: Iterator[Any]) -> list[int]:
    """Return the side that a new instance of the algorithm warns of at each frame of one drive."""
    sides = []
    # The first frame is taken now, so that there is a time to report even if `__init__` fails.
    frame = next(frames)
    try:
        update = algorithm().update
        while frame is not None:
            answer = update(frame)
            names_a_side = isinstance(answer, str) and answer in SIDES
            if answer is not None and not names_a_side:
                raise InputError(
                    "drives.error.own_answer",
                    value=repr(answer)[:_LONGEST_QUOTE],
                    file=str(path),
                    drive=drive,
                    time=frame.time,
                )
            sides.append(SIDES[answer] if answer else _NO_WARNING)
            frame = next(frames, None)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        fault = _describe_fault(error, path)
        raise InputError("drives.error.own_failed", **fault, drive=drive, time=frame.time) from None
    return sides


@contextmanager
def _loaded(path: Path, imported: Imported) -> Iterator[type]:
    """Yield the class in the user's file, which may meanwhile import the modules beside it.

    Those modules are noted in `imported` afterwards. They are then forgotten, so that they are read
    anew the next time.
    """
    folder = path.resolve().parent
    module = ModuleType("own_lane_warning")
    module.__file__ = str(path.resolve())
    modules_before = set(sys.modules)
    sys.modules[module.__name__] = module  # A dataclass looks for its module there.
    sys.path.insert(0, str(folder))
    finder = FreshFinder(lambda file: _is_users_file(file, folder))
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    try:
        invalidate_caches()
        yield _class_in(module, path)
    finally:
        sys.meta_path.remove(finder)
        for file, checksum in finder.checksums.items():
            imported[_as_user_names_it(file, path, folder).as_posix()] = checksum
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - modules_before:
            if _is_users_file(getattr(sys.modules[name], "__file__", None), folder):
                del sys.modules[name]


def _class_in(module: ModuleType, path: Path) -> type:
    """Return the algorithm's class, after running the file at `path` as the code of `module`."""
    try:
        code = compile(path.read_bytes(), str(module.__file__), "exec")
        exec(code, vars(module))
    except (Exception, SystemExit) as error:
        raise InputError("drives.error.own_unreadable", **_describe_fault(error, path)) from None
    algorithm = getattr(module, _CLASS_NAME, None)
    if not (isinstance(algorithm, type) and hasattr(algorithm, "update")):
        raise InputError("drives.error.own_class", file=str(path), name=_CLASS_NAME)
    return algorithm


def _is_users_file(file: str | None, folder: Path) -> bool:
    """Return whether a file lies under the algorithm's folder, and is the user's own code.

    Installed libraries and this package are not, though they may lie under that folder too.
    """
    path = Path(file or "")
    this_package = Path(__file__).parent.parent
    is_installed = "site-packages" in path.parts or path.is_relative_to(this_package)
    return path.is_relative_to(folder) and not is_installed


def _as_user_names_it(file: Path, path: Path, folder: Path) -> Path:
    """Return a `file` under the resolved `folder`, spelt like the `path` that the user gave."""
    return path.parent / file.relative_to(folder)


def _describe_fault(error: BaseException, path: Path) -> dict[str, object]:
    """Return as `where` the last line of the user's code that ran, and as `error` what failed."""
    places = [(call.filename, call.lineno) for call in traceback.extract_tb(error.__traceback__)]
    message = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError):  # Its line never ran, so it is not in the traceback.
        places.append((error.filename or "", error.lineno))
        message = f"SyntaxError: {error.msg}"

    folder = path.resolve().parent
    users_places = [(file, line) for file, line in places if _is_users_file(file, folder)]
    if not users_places:  # For example, `update` takes the wrong arguments and so never began.
        return {"where": str(path), "error": message}
    file, line = users_places[-1]
    shown_file = _as_user_names_it(Path(file), path, folder)
    # This error is never raised. It is a phrase of the message, worded in the user's language.
    where = InputError("drives.error.own_line", file=str(shown_file), line=line)
    return {"where": where, "error": message}
