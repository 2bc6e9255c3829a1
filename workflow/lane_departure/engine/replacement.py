"""Makes room for a run in such a way that it can be undone."""

import shutil
import stat
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from lane_departure.core.errors import InputError
from lane_departure.engine.receipts import is_scratch, receipt_name, write_json
from lane_departure.engine.study import MANIFEST, Plan

EARLIER, _ASIDE = "earlier", "work/replaced"


def is_read_only(path: Path) -> bool:
    return path.is_file() and not path.stat().st_mode & stat.S_IWUSR


class Replacement:
    """Files are only moved until the run ends: precious ones to `earlier/`, the rest aside."""

    def __init__(self, results: Path, plan: Plan) -> None:
        self.results, self.plan = results, plan
        stamp = datetime.now().strftime("%Y-%m-%d_%H%M%S")
        folders = (results / EARLIER / (f"{stamp}_{n}" if n > 1 else stamp) for n in count(1))
        self.earlier = next(folder for folder in folders if not folder.exists())
        self._moved: dict[str, Path] = {}

    def begin(self) -> None:
        names = sorted(self.plan.made | self.plan.stale)
        for path in filter(is_read_only, (self.results / name for name in names)):
            raise InputError("error.read_only", path=str(path))
        shutil.rmtree(self.results / _ASIDE, ignore_errors=True)  # from a run that was killed
        try:
            for name in [*names, *map(receipt_name, names), MANIFEST]:
                path = self.results / name
                if path.is_file() and ".." not in Path(name).parts:
                    home = self.earlier if name in self.plan.precious else self.results / _ASIDE
                    self._moved[name] = _move(path, home / name)
            if (
                any(name.startswith("models/") for name in self.plan.precious)
                and MANIFEST in self._moved
            ):
                shutil.copyfile(self._moved[MANIFEST], self.earlier / "settings.json")
            write_json(self.results / MANIFEST, self.plan.manifest)
        except OSError:  # Such as a table that is open in Excel.
            self._put_back(set(self._moved))
            self._tidy()
            raise

    def undo(self) -> None:
        """Leaves the folder as it was."""
        for name in [*self.plan.made, *map(receipt_name, self.plan.made), MANIFEST]:
            (self.results / name).unlink(missing_ok=True)
        self._put_back(set(self._moved))
        self._tidy()

    def end(self, finished: set[str]) -> int:
        """Puts back what is still right and was not reached. Counts the results that are gone."""
        unreached = self.plan.made - finished - self.plan.stale - self.plan.precious
        unreached = {name for name in unreached if not name.startswith("logs/")}
        self._put_back(unreached | set(map(receipt_name, unreached)))
        self._tidy()
        gone = (self.plan.stale - self.plan.made - self.plan.precious) & self._moved.keys()
        return sum(not is_scratch(name) for name in gone)

    def _put_back(self, names: set[str]) -> None:
        for name in names & self._moved.keys():
            _move(self._moved.pop(name), self.results / name)
        if MANIFEST in names:
            (self.earlier / "settings.json").unlink(missing_ok=True)

    def _tidy(self) -> None:
        shutil.rmtree(self.results / _ASIDE, ignore_errors=True)
        names = self.plan.made | self.plan.stale
        places: list[str | Path] = [*names, *map(receipt_name, names)]
        places += [self.earlier.relative_to(self.results) / name for name in self.plan.precious]
        folders = {folder for name in places for folder in Path(name).parents[:-1]}
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):  # It is not empty.
                (self.results / folder).rmdir()


def _move(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return source.replace(target)
