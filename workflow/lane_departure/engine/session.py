"""The course of one run: it begins, its jobs build, and it publishes or says why it does not."""

import atexit
import gc
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from lane_departure.core.errors import InputError, plain_os_errors
from lane_departure.core.wording.words import Words
from lane_departure.engine.build import Record, Step, outputs_of
from lane_departure.engine.by_path import set_signal, signal_of
from lane_departure.engine.command import Command
from lane_departure.engine.dispatch import Dispatcher, Params
from lane_departure.engine.forgotten import require_settings
from lane_departure.engine.pool import Pool
from lane_departure.engine.run import Run
from lane_departure.engine.stored_scoring import systems_left_out
from lane_departure.engine.terminal import Terminal, plain_errors
from lane_departure.engine.workspace import Workspace
from lane_departure.stored.manifest import VERDICTS

_POOL = Pool()


def names_gate(targets: Iterable[str]) -> bool:
    """The host of a module may have put something before the rule's name."""
    return any(name == "accept" or name.endswith("_accept") for name in targets if "=" not in name)


class Session:
    def __init__(self, command: Command, run: Run) -> None:
        self.command = command
        self.run = run
        self._has_begun = False
        self._is_building = False
        self._placed: set[str] = set()
        self._watched: list[Record] = []
        self._workspace = Workspace(run)
        self._words = Words(run.settings.language)
        self._terminal = Terminal(run.results, run.build, self._words, command.is_silent)
        pool = None if command.deploys_software else _POOL
        self.dispatcher = Dispatcher(run.build, self._words, self._terminal, pool, self.begin)
        atexit.register(self.finish)
        if command.is_single_job:
            return
        command.filter_terminal(self._terminal)
        if not command.is_module:
            gc.set_threshold(100_000)  # Most objects stay to the end.
            atexit.register(gc.freeze)
            self._terminal.brief = bool(pool) and not (command.wants_details or command.is_dry)
            if pool and not command.is_dry:
                self._warm_up(pool)

    def _warm_up(self, pool: Pool) -> None:
        """The workers do their imports while Snakemake plans. A new study will need several."""
        count = 1 if self.run.build.exists() else self.command.cores
        for modules in self.run.first_imports()[:count]:
            pool.warm_up(modules)

    @cached_property
    def _steps(self) -> list[Step]:
        """Those of this run's rules, under whatever names a host has given them."""
        steps = []
        for params, files in self.command.rules():
            if isinstance(params, Params) and params.dispatcher is self.dispatcher:
                inputs = {name for name in self._workspace.build.names_of(files) if "{" not in name}
                steps.append(Step(params.step, params.values, inputs))
        return steps

    @cached_property
    def _current_at_start(self) -> dict[Path, Record]:
        return self._workspace.build.current(self._steps, distrustful=True)

    # The start

    def begin(self) -> None:
        """Called by the input function of each first rule, so before any job of any target."""
        command = self.command
        if self._has_begun or command.is_single_job:
            return
        self._has_begun = True
        self._terminal.brief &= command.plans_jobs and not command.only_touches
        with plain_errors(self.run.settings.language):
            command.refuse_flags()
            if not command.plans_jobs:
                self._watch_for_deletions()
            elif command.is_dry:
                self._preview()
            elif command.only_touches:
                self._terminal.changes(self._workspace.lock())
                self._require_settings()
                self._workspace.build.vouch_for_code(self._steps)
            else:
                self._start_building()

    def _start_building(self) -> None:
        workspace = self._workspace
        terminal = self._terminal
        terminal.changes(finished_late := workspace.lock())
        self._placed |= finished_late.placed
        if names_gate(self.command.targets):  # It comes first, so that not even a kill leaves one.
            terminal.kept(workspace.withdraw(VERDICTS))
        self._require_settings()
        if self.run.is_stored:
            terminal.stored(systems_left_out(self.run))
        workspace.clear_build(self._steps, self._forced_names())
        self.command.forget_files()
        terminal.watch_logs()
        self._is_building = True
        self.command.on_success(self._succeed)

    def _preview(self) -> None:
        """A dry run deletes nothing, so Snakemake may plan less than a real run would do."""
        self._require_settings()
        records = self._workspace.build.records().values()
        forced = self._forced_names()
        self.dispatcher.forced = [(r.step, r.wildcards) for r in records if forced & {*r.outputs}]
        if outdated := len(records) - len(self._current_at_start):
            self._terminal.say(self._words("run.outdated", count=outdated))

    def _watch_for_deletions(self) -> None:
        """`--delete-all-output` reaches only the build, so `finish` takes its copies away too."""
        build = self._workspace.build
        if build.folder.is_dir():
            with suppress(InputError, OSError):  # Another run is at work, or we may only read.
                self._workspace.lock()
                self._watched = list(filter(build.has_outputs, build.records().values()))

    def _require_settings(self) -> None:
        if not self.run.is_stored:
            require_settings(self._workspace.study, self.run)

    def _forced_names(self) -> set[str]:
        """Returns the published files that `-f` or `-R` names by their paths."""
        results = self.run.results.resolve()
        paths = (Path(name).resolve() for name in self.command.forced)
        return {p.relative_to(results).as_posix() for p in paths if p.is_relative_to(results)}

    # Jobs that publish before the end

    def signal_for(self, name: str) -> str:
        """Returns the input that makes Snakemake publish this file, unless it is in place."""
        command = self.command
        published = self.run.results / name
        if command.is_single_job:
            return str(signal_of(published))
        with plain_errors(self.run.settings.language):
            if command.plans_jobs and not command.only_touches:
                built = outputs_of(self._current_at_start.values())
                set_signal(published, self._workspace.is_in_place(name, built))
            elif not published.exists() or self._workspace.is_disposable(name):
                set_signal(published, is_in_place=True)
            else:  # Without an input that can be had, it is no output, and no flag can delete it.
                return f"{published.absolute()} (which is edited, or cannot be made again)"
        command.forget_files()
        return str(signal_of(published))

    def publish_file(self, name: str) -> None:
        with self._failing_plainly(ChildProcessError):
            self._publish(name)
        set_signal(self.run.results / name, is_in_place=True)

    def gate(self, verdict: str) -> None:
        """Publishes the verdict, says how the requirements stand, and fails unless all are met."""
        with self._failing_plainly(ChildProcessError):
            self._publish(*VERDICTS)
            found = json.loads(Path(verdict).read_bytes())
            if not found["met"]:
                page = self._words("run.ready", path=self.run.results / "acceptance.html")
                raise InputError("error.as_said", said="\n".join([*found["sentences"], page]))
        self._terminal.say(*found["sentences"])

    def _publish(self, *asked: str) -> None:
        self._terminal.notices()
        changes = self._workspace.publish(self._steps, asked)
        self._placed |= changes.placed
        self._terminal.changes(changes)

    @contextmanager
    def _failing_plainly(self, stop: type[BaseException]) -> Iterator[None]:
        """Stops Snakemake with `stop`, and leaves the reason for `finish` to tell."""
        try:
            with plain_os_errors():
                yield
        except InputError as error:
            self._terminal.failure = self._words.explain(error)
            raise stop(1 if stop is SystemExit else self._terminal.failure) from None

    # The end

    def _succeed(self) -> None:
        if not self._is_building:
            return
        self._stop_workers()
        with self._failing_plainly(SystemExit):
            self._publish()
        self._is_building = False
        made = outputs_of(self._workspace.made_in_this_run().values())
        self._terminal.success(self._placed | made.keys())
        self._workspace.unlock()

    def _stop_workers(self) -> None:
        _POOL.close()
        self.command.cancel_timers()

    def finish(self) -> None:
        """Has the last word on a run that did not succeed. It runs when Python exits."""
        self._stop_workers()
        workspace = self._workspace
        terminal = self._terminal
        if not workspace.is_locked:
            return
        try:
            with plain_os_errors():
                if self._is_building:
                    terminal.failed(workspace.is_disk_full())
                    if self.run.settings.require and not self.run.is_stored:
                        terminal.kept(workspace.withdraw_unproven_verdict(self._steps))
                if deleted := [r for r in self._watched if not workspace.build.has_outputs(r)]:
                    terminal.kept(workspace.withdraw(outputs_of(deleted)))
        except InputError as error:
            print(self._words.explain(error), file=sys.stderr, flush=True)
            os._exit(1)  # Python ignores any other exit that is asked for this late.
        finally:
            self._is_building = False
            was_refused = bool(terminal.refusal())
            workspace.unlock()
            if was_refused:
                workspace.remove_if_unused()
