"""Guards a results folder for the length of one run: the lock, the checks, and the last word."""

import shutil
import stat
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from lane_departure.core.errors import InputError, plain_os_errors
from lane_departure.core.wording.catalogue import Words
from lane_departure.engine.receipts import hashes, is_scratch
from lane_departure.engine.run import Run
from lane_departure.engine.snapshot import Snapshot
from lane_departure.engine.study import LOCK, Study, manifest_of
from lane_departure.engine.terminal import Terminal

Steps = Mapping[str, Callable[[Mapping[str, str]], dict[str, Any]]]
_NEARLY_FULL_BYTES = 1_000_000
# Only a command with the same `new`, `paper` or `require` could tell whether these are still right.
_OF_ONE_COMMAND = ("predict.", "paper.", "warnings.check_requirements")
# A refused run leaves all as it was, except an old pass that would seem to be its own.
_VERDICTS = {"tables/acceptance.csv", "acceptance.html"}


class Guard:
    def __init__(self, run: Run, snapshot: Snapshot, words: Words, terminal: Terminal) -> None:
        self.run, self._snapshot, self._words, self._terminal = run, snapshot, words, terminal
        self._lock = FileLock(run.results / LOCK, thread_local=False)
        self._stale_verdicts: set[str] = set()

    def open(self, steps: Steps, runs_jobs: bool, is_dry: bool) -> set[str]:
        """Locks the folder and takes its snapshot. Gives the files that must be made again."""
        is_locked = not is_dry and self._take_lock(runs_jobs)
        if is_locked and self._snapshot.exists():  # The last run was killed.
            self._terminal.changes(self._snapshot.settle())
        study = Study(self.run.results)
        outdated, to_remake = _compare(study, steps)
        if self.run.is_stored:
            outdated, to_remake = set(), {n for n in to_remake if n.startswith("predictions/")}
            self._terminal.say(self._words("run.stored", path=self.run.results))
        elif runs_jobs:
            study.require_settings(self.run)
        if is_locked:
            if self.run.settings.require:
                stale = study.made_from(outdated | to_remake) & _VERDICTS & set(study.files())
                self._stale_verdicts = {name for name in stale if not study.is_edited(name)}
            _require_writable(study, study.made_from(to_remake) if runs_jobs else set())
            manifest = None if self.run.is_stored else manifest_of(self.run)
            self._snapshot.take(study, manifest, outdated)
        return to_remake

    def close(self) -> None:
        if not self._lock.is_locked:
            return
        try:
            with plain_os_errors():
                if self._snapshot.exists():
                    self._conclude()
        except InputError as error:
            print(self._words.explain(error), file=sys.stderr)
        finally:
            self._lock.release()
            with suppress(OSError):  # Only what is empty goes.
                (self.run.results / LOCK).unlink(missing_ok=True)
                (self.run.results / LOCK).parent.rmdir()
                self.run.results.rmdir()

    def _conclude(self) -> None:
        terminal = self._terminal
        terminal.notices()
        refusal = terminal.refusal()
        if terminal.saw_error and shutil.disk_usage(self.run.results).free < _NEARLY_FULL_BYTES:
            refusal = refusal or self._words("error.disk_full")  # No room to note the reason.
        if refusal:
            _forget(self._snapshot.restore(), self.run.results)
            for name in self._stale_verdicts:
                (self.run.results / name).unlink(missing_ok=True)
            print(refusal, file=sys.stderr)
            return
        terminal.changes(changes := self._snapshot.settle())
        is_cut_short = terminal.saw_job and not terminal.all_done
        if terminal.failure or (is_cut_short and not terminal.saw_error):
            print(terminal.failure or self._words("run.interrupted"), file=sys.stderr)
        elif not terminal.saw_error:
            terminal.success(changes.made)

    def _take_lock(self, is_needed: bool) -> bool:
        """The system lets go of it when the process ends, so it never needs unlocking."""
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            if is_needed:
                raise InputError("error.in_use", path=str(self.run.results)) from None
        return self._lock.is_locked


def _compare(study: Study, steps: Steps) -> tuple[set[str], set[str]]:
    """The files whose numbers this run's data or settings outdate, and all to make again."""
    outdated, to_remake, current = set(), set(), dict[str, tuple[str, str] | None]()
    for name, receipt in study.receipts.items():
        if (job := f"{receipt.step} {receipt.wildcards}") not in current:
            current[job] = None
            with suppress(LookupError, ValueError, InputError):  # This run has no such job.
                current[job] = hashes(steps[receipt.step](receipt.wildcards))
        if (now := current[job]) != (receipt.values, receipt.style):
            to_remake.add(name)
            is_judged = not receipt.step.startswith(_OF_ONE_COMMAND)
            if is_judged and (now is None or now[0] != receipt.values):
                outdated.add(name)
    shown = (name for name in study.files() if not is_scratch(name))
    return outdated, to_remake | set(filter(study.is_unfit_as_input, shown))


def _forget(names: set[str], results: Path) -> None:
    """Snakemake's record of these files is of the run that was undone, and would cause a rerun."""
    if files := [(results / name).as_posix() for name in names]:
        with suppress(OSError), tempfile.TemporaryDirectory() as folder:
            (empty := Path(folder, "Snakefile")).touch()
            command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(empty)]
            subprocess.run([*command, "--cleanup-metadata", *files], capture_output=True)


def _require_writable(study: Study, names: set[str]) -> None:
    for name in sorted(names & study.receipts.keys()):
        if not is_scratch(name) and (path := study.folder / name).is_file():
            if not path.stat().st_mode & stat.S_IWUSR:
                raise InputError("error.read_only", path=str(path))
            path.open("r+b").close()  # This fails while Excel has it open.
