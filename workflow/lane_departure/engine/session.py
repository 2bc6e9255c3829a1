"""One invocation of the Snakefile. This is the only module that reads Snakemake's state."""

import atexit
import gc
import io
import json
import logging
import sys
import threading
from pathlib import Path
from typing import Any

from lane_departure.core.errors import InputError
from lane_departure.core.wording.catalogue import Words
from lane_departure.engine.dispatch import Dispatcher, Values
from lane_departure.engine.guard import Guard
from lane_departure.engine.pool import Pool
from lane_departure.engine.run import Run
from lane_departure.engine.snapshot import Snapshot
from lane_departure.engine.sources import start_run
from lane_departure.engine.spelling import as_typed
from lane_departure.engine.study import MANIFEST
from lane_departure.engine.terminal import Terminal, plain_errors

_POOL = Pool()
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
        self.workflow, self.run, self.is_main, self._has_begun = workflow, run, is_main, False
        words, snapshot = Words(run.settings.language), Snapshot(run.results)
        options = workflow.output_settings
        quiet = "ALL" in {level.name for level in options.quiet or ()}
        self._words, self._terminal = words, Terminal(snapshot, words, quiet)
        self._guard = Guard(run, snapshot, words, self._terminal)
        pool = None if workflow.deployment_settings.deployment_method else _POOL
        self.dispatcher = Dispatcher(run.results, words, self._terminal, pool)
        atexit.register(self.finish)
        if not workflow.is_main_process:
            return
        if is_main:
            gc.set_threshold(100_000)  # Most objects stay to the end.
            atexit.register(gc.freeze)
            wants_details = options.verbose or options.debug_dag or options.printshellcmds
            self._terminal.brief = bool(pool) and not (wants_details or options.dryrun)
            if pool and not options.dryrun:
                self._warm_up(pool)
        for handler in logging.getLogger("snakemake.logging").handlers:
            if isinstance(handler, logging.FileHandler):
                if isinstance(handler.stream, io.TextIOWrapper):  # or `²` fails on Windows
                    handler.stream.reconfigure(encoding="utf-8")
            elif not options.verbose:
                handler.addFilter(self._terminal)

    def _warm_up(self, pool: Pool) -> None:
        """The workers do their imports while Snakemake plans. A new study will need several."""
        is_new = not (self.run.results / MANIFEST).exists()
        count = (self.workflow.resource_settings.cores or 1) if is_new else 1
        for modules in self.run.first_imports()[:count]:
            pool.warm_up(modules)

    def begin(self) -> None:
        """Called by the input function of each first rule, so before any job of any target."""
        if self._has_begun or not self.workflow.is_main_process:
            return
        self._has_begun = True
        runs_jobs = self.workflow.executor_plugin is not None  # unlike --report or --summary
        self._terminal.brief &= runs_jobs and not self.workflow.touch
        with plain_errors(self.run.settings.language):
            if self.workflow.storage_settings.default_storage_provider:
                raise InputError("error.storage")
            is_dry = self.workflow.output_settings.dryrun
            self._force(self._guard.open(self.dispatcher.steps, runs_jobs, is_dry))

    def gate(self, verdict: str) -> None:
        """Says how the requirements stand, and fails the run unless all are met."""
        found = json.loads(Path(verdict).read_bytes())
        page = self._words("run.ready", path=self.run.results / "acceptance.html")
        if not found["met"]:
            self._terminal.failure = "\n".join([*found["sentences"], page])
            raise ChildProcessError(self._terminal.failure)
        self._terminal.notices()
        self._terminal.say(*found["sentences"])

    def finish(self) -> None:
        """Puts the folder in order, and has the last word. It also runs when Python exits."""
        _POOL.close()
        for thread in threading.enumerate() if self.is_main else ():
            if isinstance(thread, threading.Timer):  # Snakemake's would delay the exit by 1 s.
                thread.cancel()
        _SESSIONS.pop(self.run.results, None)
        self._guard.close()

    def _force(self, names: set[str]) -> None:
        """Has these files made again, by a means that Snakemake's manual does not cover.

        Snakemake cannot know that a table was edited, or what a folder from elsewhere was made
        with. Should it drop `forcefiles`, its own rules for reruns apply.
        """
        if "PARAMS" in {trigger.name for trigger in self.workflow.rerun_triggers}:
            forced: set[str] = getattr(getattr(self.workflow, "dag", None), "forcefiles", set())
            forced.update((self.run.results / name).as_posix() for name in names)
