"""Keeps a study safe, whatever Snakemake is told to do with it.

Before a run, every generated file gets a second name, a hard link, in `work/before/`. Afterwards
the two states are compared. So no list of jobs and no hook is needed, and a run that was killed is
put in order by the next.
"""

import json
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from lane_departure.engine.receipts import is_scratch, receipt_name, write_json
from lane_departure.engine.run import EARLIER, GENERATED
from lane_departure.engine.study import MANIFEST, SNAPSHOT, Study


@dataclass
class Changes:
    """Names are relative to the results folder."""

    made: set[str] = field(default_factory=set)
    removed: set[str] = field(default_factory=set)
    kept: set[str] = field(default_factory=set)
    kept_in: Path | None = None


class Snapshot:
    def __init__(self, results: Path) -> None:
        self.results, self.folder = results, results / SNAPSHOT
        self._plan = self.folder / "plan.json"

    def exists(self) -> bool:
        return self._plan.is_file()

    def take(self, study: Study, manifest: dict[str, Any] | None, outdated: set[str]) -> None:
        """`manifest` describes the coming run, unless that leaves the study as it is."""
        self._discard()
        for name in study.files():
            _link(self.results / name, self.folder / name)
        write_json(self._plan, {"manifest": manifest, "outdated": sorted(outdated)})

    def is_unchanged(self, name: str) -> bool:
        try:
            now, then = (self.results / name).stat(), (self.folder / name).stat()
        except FileNotFoundError:
            return False
        return (now.st_size, now.st_mtime_ns) == (then.st_size, then.st_mtime_ns)

    def restore(self) -> set[str]:
        """Leaves the folder as it was. Gives the files that were begun anew with other settings."""
        then, now = Study(self.folder), Study(self.results)
        made = self._made(now)
        replaced = {
            name
            for name in made & then.receipts.keys()
            if not name.startswith("logs/")
            if (then.receipts[name].values, then.receipts[name].style)
            != (now.receipts[name].values, now.receipts[name].style)
        }
        for name in made:
            self._remove(name)
        for name in list(then.files()):
            if not self.is_unchanged(name):
                (self.results / name).parent.mkdir(parents=True, exist_ok=True)
                (self.folder / name).replace(self.results / name)
        self._discard()
        return replaced

    def settle(self) -> Changes:
        """Removes what the run has outdated, and keeps in `earlier/` what cannot be made again."""
        plan = json.loads(self._plan.read_bytes())
        then, now = Study(self.folder), Study(self.results)
        changes = Changes(self._made(now))
        outdated = self._outdated(then, now, changes.made, set(plan["outdated"]))
        data = then.manifest.get("data")  # empty if the workflow can make the data again
        manifest = plan["manifest"] if changes.made else None
        other_data = bool(manifest and data and data != manifest["data"])
        for name in (name for name in then.files() if not is_scratch(name)):
            is_lost = name in outdated or not self.is_unchanged(name)
            needs_old_data = (other_data and name in then.receipts) or (
                name in outdated and name.startswith("predictions/")
            )
            if needs_old_data or (is_lost and then.is_edited(name)):
                changes.kept.add(name)
            elif name in outdated - changes.made:
                changes.removed.add(name)
        if changes.kept:
            changes.kept_in = self._keep(changes.kept)
        for name in outdated - changes.made:
            self._remove(name)
        if manifest:
            write_json(self.results / MANIFEST, manifest)
        self._discard()
        return changes

    def _made(self, now: Study) -> set[str]:
        """The files of every job that has started."""
        written = (name for name in now.receipts if (self.results / receipt_name(name)).is_file())
        return {name for name in written if not self.is_unchanged(receipt_name(name))}

    def _outdated(self, then: Study, now: Study, made: set[str], foreseen: set[str]) -> set[str]:
        if not made:
            return set()
        # New code makes no number wrong, so it outdates nothing that the run leaves alone.
        different = {
            name
            for name in made & then.receipts.keys()
            if then.receipts[name].values != now.receipts[name].values
            or then.receipts[name].inputs != now.receipts[name].inputs
        }
        return then.made_from(foreseen | different)

    def _keep(self, names: set[str]) -> Path:
        stamp = datetime.now().strftime("%Y-%m-%d_%H%M%S")
        folders = (self.results / EARLIER / (f"{stamp}_{n}" if n > 1 else stamp) for n in count(1))
        earlier = next(folder for folder in folders if not folder.exists())
        for name in names:  # Copied, since a file that still stands may be edited in place.
            (earlier / name).parent.mkdir(parents=True, exist_ok=True)
            _copy(self.folder / name, earlier / name)
        if any(name.startswith("models/") for name in names) and (self.folder / MANIFEST).is_file():
            shutil.copyfile(self.folder / MANIFEST, earlier / "settings.json")
        return earlier

    def _remove(self, name: str) -> None:
        if ".." not in Path(name).parts:
            (self.results / name).unlink(missing_ok=True)
            (self.results / receipt_name(name)).unlink(missing_ok=True)

    def _discard(self) -> None:
        self._plan.unlink(missing_ok=True)
        shutil.rmtree(self.folder, ignore_errors=True)
        for name in GENERATED:
            for folder, _, files in os.walk(self.results / name, topdown=False):
                with suppress(OSError):  # It is not empty.
                    if not files:
                        Path(folder).rmdir()


def _link(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        target.hardlink_to(source)
    except OSError:  # such as on a memory stick
        with suppress(shutil.SameFileError):
            _copy(source, target)


def _copy(source: Path, target: Path) -> None:
    """With its date. From Python 3.12 on, `copy2` needs a call that Wine 8 lacks."""
    shutil.copystat(source, shutil.copyfile(source, target))
