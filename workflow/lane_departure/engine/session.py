"""One invocation of the Snakefile. This is the only module that the rules and Snakemake share."""

import atexit
import gc
import io
import logging
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

from filelock import FileLock, Timeout
from snakemake.shell import shell

from lane_departure.core.errors import InputError, plain_os_errors
from lane_departure.core.wording.catalogue import Words
from lane_departure.engine.fingerprint import code_hash
from lane_departure.engine.messages import REFUSAL, read_messages
from lane_departure.engine.pool import WORKER, Pool, WorkerDiedError
from lane_departure.engine.receipts import hashes, is_scratch
from lane_departure.engine.run import Run, start_run
from lane_departure.engine.snapshot import Snapshot
from lane_departure.engine.spelling import as_typed
from lane_departure.engine.study import LOCK, Study, manifest_of
from lane_departure.engine.terminal import Terminal, plain_errors
from lane_departure.steps.job import Job

Values = dict[str, Any]
_POOL = Pool()
_WARMED_AT_ONCE = 4
_TO_READ = ["engine.execution", "core.storage", "inputs.table"]
_TO_FIT = [*_TO_READ, "modelling.training"]
_CTRL_C = (-signal.SIGINT, 0xC000013A)  # the exit codes on Unix and on Windows
_NEARLY_FULL_BYTES = 1_000_000
# Only a command with the same `new` or `paper` could tell whether these are still right.
_OF_ONE_COMMAND = ("predict.", "paper.")
# A workflow that imports this one reads the Snakefile once for each `use rule`.
_SESSIONS: dict[Path, "Session"] = {}


def start_session(workflow: Any, config: Values, named: set[str], snakefile: Path) -> "Session":
    """`named` holds the settings that come from the command line, or from the host of a module."""
    is_main = Path(workflow.main_snakefile).resolve() == snakefile
    if is_main:
        given = workflow.config_settings
        files = map(Path, [*workflow.configfiles, *given.configfiles])
        config = as_typed(config, files, given.config_args or [])
    with plain_errors(config.get("language")):
        for spellings in (("--config", "-C"), ("--configfile", "--configfiles")):
            if workflow.is_main_process and sum(word in spellings for word in sys.argv) > 1:
                raise InputError("error.option_twice", option=spellings[0])
        run = start_run(config, named, snakefile.parent)
    if (session := _SESSIONS.get(run.results)) and session.workflow is workflow:
        return session
    if session:
        session.finish()
    return _SESSIONS.setdefault(run.results, Session(workflow, run, is_main))


class Session:
    def __init__(self, workflow: Any, run: Run, is_main: bool) -> None:
        self.workflow, self.run, self.is_main = workflow, run, is_main
        self._words, self._snapshot = Words(run.settings.language), Snapshot(run.results)
        self._steps: dict[str, Callable[[Mapping[str, str]], Values]] = {}
        self._lock, self._has_begun = FileLock(run.results / LOCK, thread_local=False), False
        options = workflow.output_settings
        quiet = "ALL" in {level.name for level in options.quiet or ()}
        self._terminal = Terminal(self._snapshot, self._words, quiet)
        self._uses_pool = not workflow.deployment_settings.deployment_method
        atexit.register(self.finish)
        if not workflow.is_main_process:
            return
        if is_main:
            gc.set_threshold(100_000)  # Most objects stay to the end.
            atexit.register(gc.freeze)
            wants_details = options.verbose or options.debug_dag or options.printshellcmds
            self._terminal.brief = self._uses_pool and not (wants_details or options.dryrun)
            if self._uses_pool and not options.dryrun:
                _POOL.warm_up(1, _TO_READ)  # while Snakemake plans
        for handler in logging.getLogger("snakemake.logging").handlers:
            if isinstance(handler, logging.FileHandler):
                if isinstance(handler.stream, io.TextIOWrapper):  # or `²` fails on Windows
                    handler.stream.reconfigure(encoding="utf-8")
            elif not options.verbose:
                handler.addFilter(self._terminal)

    def params(
        self,
        function: FunctionType,
        values: Values,
        per_job: Callable[[Mapping[str, str]], Values] | None = None,
        reads: Iterable[str] = (),
        variant: str = "",
    ) -> Callable[[Any], Values]:
        """All that a step depends on besides its inputs, as a function of the wildcards.

        It is one plain dict, because Snakemake misses a swap of two params and any change in an
        object. `reads` names further modules or data files of the library, and `variant` tells
        apart the rules that share a function.
        """
        step, reads = f"{_name_of(function)} {variant}".strip(), tuple(reads)

        def without_code(wildcards: Mapping[str, str]) -> Values:
            return {"step": step} | values | (per_job(wildcards) if per_job else {})

        def with_code(wildcards: Any) -> Values:
            with plain_errors(self._words.language):
                code = code_hash(_name_of(function), *reads)
                return without_code(dict(wildcards.items())) | {"code": code}

        self._steps[step] = without_code
        return with_code

    def call(self, function: FunctionType, rule: Values) -> None:
        """Runs a step in a warm worker. `rule` holds the variables of the `run:` block."""
        job = Job(
            _name_of(function),
            _by_name(rule["input"]),
            _by_name(rule["output"]),
            Path(rule["log"][0]),
            self._results_of(str(rule["output"][0])),
            rule["params"].job,
            dict(rule["wildcards"].items()),
            self._words.language,
        )
        if not self._uses_pool:
            _call_in_environment(job, rule)
            return
        if self.workflow.is_main_process and job.step.startswith(("data.load", "logs.")):
            _POOL.warm_up(min(self.workflow.cores, _WARMED_AT_ONCE), _TO_FIT)
        try:
            if not _POOL.execute(job):
                refusal = "".join(read_messages(job.log, REFUSAL))
                raise ChildProcessError(refusal or "The step failed.")
        except WorkerDiedError as death:
            key = "run.interrupted" if death.code in _CTRL_C else "run.killed"
            self._terminal.failure = self._words(key, step=job.log.stem, code=death.code)
            raise

    def begin(self) -> None:
        """Called by the input function of each first rule, so before any job of any target."""
        if self._has_begun or not self.workflow.is_main_process:
            return
        self._has_begun = True
        runs_jobs = self.workflow.executor_plugin is not None  # unlike --report or --summary
        self._terminal.brief &= runs_jobs and not self.workflow.touch
        with plain_errors(self._words.language):
            if self.workflow.storage_settings.default_storage_provider:
                raise InputError("error.storage")
            is_locked = not self.workflow.output_settings.dryrun and self._take_lock(runs_jobs)
            if is_locked and self._snapshot.exists():  # The last run was killed.
                self._terminal.changes(self._snapshot.settle())
            study = Study(self.run.results)
            if runs_jobs:
                study.require_settings(self.run)
            outdated, to_remake = self._compare_with(study)
            if is_locked:
                _require_writable(study, study.made_from(to_remake) if runs_jobs else set())
                self._snapshot.take(study, manifest_of(self.run), outdated)
        self._force(to_remake)

    def restyled_files(self) -> list[str]:
        """The paper's and the SVG files, if they exist and only their style is to change."""
        study = Study(self.run.results)
        extras = (name for name in study.receipts if name.startswith("paper/") or ".svg" in name)
        is_restyled = study.is_only_restyled(self.run)
        return [(study.folder / name).as_posix() for name in extras if is_restyled]

    def finish(self) -> None:
        """Puts the folder in order, and has the last word. It also runs when Python exits."""
        _POOL.close()
        for thread in threading.enumerate() if self.is_main else ():
            if isinstance(thread, threading.Timer):  # Snakemake's would delay the exit by 1 s.
                thread.cancel()
        _SESSIONS.pop(self.run.results, None)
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

    def _results_of(self, output: str) -> Path:
        """The host of a module may have put a prefix before the folder."""
        if Path(output).is_relative_to(self.run.results):
            return self.run.results
        return Path(output.rpartition(f"{self.run.results.as_posix()}/")[0], self.run.results)

    def _conclude(self) -> None:
        terminal = self._terminal
        terminal.notices()
        refusal = terminal.refusal()
        if terminal.saw_error and shutil.disk_usage(self.run.results).free < _NEARLY_FULL_BYTES:
            refusal = refusal or self._words("error.disk_full")  # No room to note the reason.
        if refusal:
            _forget(self._snapshot.restore(), self.run.results)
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

    def _compare_with(self, study: Study) -> tuple[set[str], set[str]]:
        """The files whose numbers this run's data or settings outdate, and all to make again."""
        outdated, to_remake, current = set(), set(), dict[str, tuple[str, str] | None]()
        for name, receipt in study.receipts.items():
            if (job := f"{receipt.step} {receipt.wildcards}") not in current:
                current[job] = None
                with suppress(LookupError, InputError):  # This run has no such job.
                    current[job] = hashes(self._steps[receipt.step](receipt.wildcards))
            if (now := current[job]) != (receipt.values, receipt.style):
                to_remake.add(name)
                is_judged = not receipt.step.startswith(_OF_ONE_COMMAND)
                if is_judged and (now is None or now[0] != receipt.values):
                    outdated.add(name)
        shown = (name for name in study.files() if not is_scratch(name))
        return outdated, to_remake | set(filter(study.is_unfit_as_input, shown))

    def _force(self, names: set[str]) -> None:
        """Has these files made again, by a means that Snakemake's manual does not cover.

        Snakemake cannot know that a table was edited, or what a folder from elsewhere was made
        with. Should it drop `forcefiles`, its own rules for reruns apply.
        """
        if "PARAMS" in {trigger.name for trigger in self.workflow.rerun_triggers}:
            forced: set[str] = getattr(getattr(self.workflow, "dag", None), "forcefiles", set())
            forced.update((self.run.results / name).as_posix() for name in names)


def _name_of(function: FunctionType) -> str:
    return f"{function.__module__.rpartition('.')[2]}.{function.__name__}"


def _by_name(files: Any) -> dict[str, list[Path]]:
    return {
        name: [Path(str(file)) for file in ([named] if isinstance(named, str) else named)]
        for name, named in files.items()
    }


def _call_in_environment(job: Job, rule: Values) -> None:
    """A `run:` block gets its conda environment or container only by way of `shell`."""
    with tempfile.TemporaryDirectory(dir=job.log.parent) as folder:
        Path(folder, "job.json").write_text(job.as_json())
        variables = {name: value for name, value in rule.items() if not name.startswith("_")}
        shell("python -P {worker:q} {folder:q}/job.json", worker=WORKER, folder=folder, **variables)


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
