"""One run's dealings with its results folder, from taking the lock to publishing."""

import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from lane_departure.core.checksums import checksum
from lane_departure.core.errors import InputError
from lane_departure.engine.build import Build, Record, Step, is_for_users, outputs_of
from lane_departure.engine.exchange import Changes, finish_pending
from lane_departure.engine.publishing import is_disposable, is_same_study, publish, withdraw
from lane_departure.engine.run import Run
from lane_departure.stored.manifest import HOME, VERDICTS, Manifest
from lane_departure.stored.study import Study

_MARK = "made-by-lane-departure"


def take_lock(results: Path) -> FileLock:
    """Returns the held lock on the workflow's own folder, once sure that the folder is its own.

    The system lets go of the lock when the process ends, so it never needs unlocking.
    """
    home = results / HOME
    try:
        home.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise InputError("error.not_a_folder", path=str(home)) from None
    if any(home.iterdir()) and not (home / _MARK).exists():
        raise InputError("error.not_our_folder", path=str(home))
    (home / _MARK).touch()
    lock = FileLock(home / "lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError("error.in_use", path=str(results)) from None
    return lock


class Workspace:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.build = Build(run.build)
        self._lock: FileLock | None = None
        self._at_start: dict[Path, int] | None = None
        """When each record was written, of those that were current as the run began."""

    @property
    def study(self) -> Study:
        return Study(self.run.results)

    @property
    def _data(self) -> list[str] | None:
        return None if self.run.is_stored else self.run.data_identity

    def lock(self) -> Changes:
        """Takes the lock, and finishes any publication that a killed run has left."""
        self._lock = take_lock(self.run.results)
        return finish_pending(self.run.results)

    @property
    def is_locked(self) -> bool:
        return self._lock is not None

    def unlock(self) -> None:
        if self._lock:
            self._lock.release()
        self._lock = None

    def remove_if_unused(self) -> None:
        """A first run that is refused before it has finished a job leaves no folder behind."""
        if not self.study.has_manifest and not self.build.records():
            self.build.keep_only({})
            home = self.run.results / HOME
            with suppress(OSError):  # Only what is empty goes.
                (home / "lock").unlink(missing_ok=True)
                if list(home.iterdir()) == [home / _MARK]:
                    (home / _MARK).unlink()
                for folder in (home, home.parent, self.run.results):
                    folder.rmdir()

    def clear_build(self, steps: list[Step], forced: Collection[str]) -> None:
        """Leaves in the build only what is current, less the jobs that make a `forced` file."""
        current = self.build.current(steps, distrustful=True)
        kept = {path: job for path, job in current.items() if job.outputs.keys().isdisjoint(forced)}
        self.build.keep_only(kept)
        self._at_start = {path: path.stat().st_mtime_ns for path in kept}

    def made_in_this_run(self) -> dict[Path, Record]:
        if self._at_start is None:  # This is a job's own process, and not the run's.
            return {}
        records = self.build.records()
        return {p: records[p] for p in records if self._at_start.get(p) != p.stat().st_mtime_ns}

    def publish(self, steps: list[Step], asked: Collection[str]) -> Changes:
        """Publishes the build. Before the run's end, `asked` has the files that are waited for."""
        # Jobs that publish before the end may do so side by side, each in a process of its own.
        with FileLock(self.run.results / HOME / "publishing"):
            made = self.made_in_this_run()
            current = self.build.current(steps, distrustful=False)
            for path in made.keys() - current.keys():
                raise InputError("error.not_as_planned", step=made[path].step)
            built = outputs_of(current.values())
            for name in filter(is_for_users, self.build.unrecorded()):
                if name in asked or not asked:  # Before the end, any other may be half written.
                    built[name] = checksum(self.build.folder / name)
            shown = {name: sha256 for name, sha256 in built.items() if is_for_users(name)}
            study = self.study
            coming = study.manifest if self.run.is_stored else manifest_of(self.run)
            wanted = {*asked, *outputs_of(made.values())}
            return publish(study, coming, self.build.folder, shown, wanted)

    def withdraw(self, names: Collection[str]) -> Changes:
        return withdraw(self.study, names, self._data)

    def withdraw_unproven_verdict(self, steps: list[Step]) -> Changes:
        """After a failure, a verdict stays only if the build has just that one for this run."""
        built = outputs_of(self.build.current(steps, distrustful=False).values())
        published = self.study.manifest.published
        is_proven = all(built.get(name) == published.get(name) for name in VERDICTS)
        return Changes() if is_proven else self.withdraw(VERDICTS)

    def is_in_place(self, name: str, built: dict[str, str]) -> bool:
        path = self.run.results / name
        return path.is_file() and checksum(path) == built.get(name)

    def is_disposable(self, name: str) -> bool:
        return is_disposable(self.study, name, self._data)

    def is_disk_full(self) -> bool:
        """Then a job may have had no room to note why it failed."""
        return shutil.disk_usage(self.run.results).free < 1_000_000


def manifest_of(run: Run) -> Manifest:
    style = run.presentation["figure_style"]
    has_sheet = "style_checksum" in run.presentation
    return Manifest(
        settings=run.recorded,
        settings_file=dict(run.settings_file),
        data=run.data_identity,
        sources=run.sources,
        presentation=run.presentation,
        style_sheet=Path(style).read_text("utf-8", "replace") if has_sheet else None,
        batches=run.batches,
    )


def restyled_files(run: Run) -> list[str]:
    """The paper's, LaTeX and SVG files, if they exist and only their style is to change."""
    then = Study(run.results).manifest
    if not is_same_study(then, manifest_of(run)):
        return []
    names = then.in_old_style if then.presentation == run.presentation else then.published
    extras = (n for n in names if n.startswith(("paper/", "latex/main.tex")) or n.endswith(".svg"))
    return [(run.build / name).as_posix() for name in extras]
