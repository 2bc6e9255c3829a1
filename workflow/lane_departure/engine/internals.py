"""Everything that relies on parts of Snakemake which are not its documented interface.

`pyproject.toml` allows only the minor versions that this file was tested with.
"""

import atexit
import gc
import logging
import os
import shlex
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.logging import logger

from lane_departure.core.errors import InputError
from lane_departure.engine.orders import Order
from lane_departure.engine.replacement import is_read_only
from lane_departure.engine.run import Run, start_run
from lane_departure.engine.session import Session, plain_errors
from lane_departure.engine.typed import as_typed
from lane_departure.engine.workers import Workers

_WORKERS = Workers()
atexit.register(_WORKERS.close)
_WARMED_AT_ONCE = 4
_SLOW_IMPORTS = ("load", "read_logs", "fit", "draw", "report", "office")
# A workflow that imports this one reads the Snakefile once for each `use rule`.
_ENGINES: dict[tuple[int, str], "Engine"] = {}


def start(workflow: Any, config: Mapping[str, Any], root: Path) -> "Engine":
    given = workflow.config_settings
    named = set(config)
    if workflow.modifier.is_main_snakefile():
        files = map(Path, [*workflow.configfiles, *given.configfiles])
        config, named = (
            as_typed(config, files, given.config_args or []),
            set(given.overwrite_config),
        )
    with plain_errors(config.get("language")):
        for spellings in (("--config", "-C"), ("--configfile", "--configfiles")):
            if workflow.is_main_process and sum(each in spellings for each in sys.argv) > 1:
                raise InputError("error.option_twice", option=spellings[0])
        run = start_run(config, named, root)
        # The host may put a prefix before a module's files.
        results = str(workflow.modifier.modify_path(run.results.as_posix(), "output"))
        if (key := (id(workflow), results)) not in _ENGINES:
            quiet = "ALL" in {each.name for each in workflow.output_settings.quiet or ()}
            placed = replace(run, settings=run.settings.model_copy(update={"results": results}))
            _ENGINES[key] = Engine(workflow, run, Session(placed, quiet))
    return _ENGINES[key]


class Engine:
    """Ties a session to Snakemake's rules, jobs, hooks and log."""

    def __init__(self, workflow: Any, run: Run, session: Session) -> None:
        self.run, self._workflow, self._session = run, workflow, session
        self.is_main = bool(workflow.modifier.is_main_snakefile())
        self._host_target = workflow.default_target
        self._rules: dict[str, Any] = {}
        self._files_of_target: dict[str, list[str]] = {}
        self._orders: dict[Any, Order] = {}
        self._interrupted = False
        _allow_spaces_in_interpreter_path()
        self._is_local = not workflow.deployment_settings.deployment_method
        if workflow.is_main_process and self._is_local and not workflow.output_settings.dryrun:
            _WORKERS.warm_up(1, ["load"])  # while Snakemake plans
        if self.is_main:  # Most objects stay to the end, so searching for garbage is wasted.
            gc.set_threshold(100_000)
            atexit.register(gc.freeze)
        if workflow.is_main_process:
            workflow._prepare_dag = _in_turn(workflow._prepare_dag, self._hook)
            for handler in logger.handlers:
                if handler.name == "DefaultStreamHandler":
                    handler.addFilter(self._shows)

    def belongs_to(self, target: str, files: Iterable[object]) -> None:
        """Makes `snakemake TARGET` ask for these files too, and `-f TARGET` make them again.

        A step's figures come from a later rule, so that a new language fits nothing again, and
        Snakemake has no syntax by which a rule asks for what follows it.
        """
        placed = (str(self._workflow.modifier.modify_path(file, "output")) for file in files)
        self._files_of_target.setdefault(target, []).extend(placed)

    def adopt(self, rules: Any) -> None:
        """Gives each rule with a step its log, environment, memory and warm worker."""
        workflow = self._workflow
        for name, proxy in rules._rules.items():
            rule = proxy.rule
            if workflow._rules.get(rule.name) is not rule or self._rules.get(name) is rule:
                continue  # The importing workflow left it out, or it is adopted already.
            self._rules[name] = rule
            if rule.script:
                rule.set_input(self._planner(rule))
                wildcards = "".join(f"_{{{each}}}" for each in sorted(rule.wildcard_names))
                if not rule.log:
                    rule.log_modifier = rule.output_modifier
                    rule.set_log(f"{self.run.results.as_posix()}/logs/{name}{wildcards}.log")
                rule.conda_env = rule.conda_env or str(self.run.root / "envs" / "environment.yaml")
                overwritten = workflow.resource_settings._parsed_overwrite_resources.get(
                    rule.name, {}
                )
                if "mem_mb" not in {*overwritten, *(rule.ruleinfo.resources or ((), {}))[1]}:
                    rule.resources["mem_mb"] = _memory
                rule.run_func = self._runner(rule.run_func)
        workflow.default_target = "all" if self.is_main else self._host_target

    def _runner(self, own_process: Callable[..., None]) -> Callable[..., None]:
        def run(*arguments: Any) -> None:
            inputs, outputs, params, _, _, _, log = arguments[:7]
            if self._is_local and not self._workflow._rules[arguments[7]].benchmark:
                _WORKERS.perform(Order.of(inputs, outputs, log, params, self.run.settings.language))
            else:
                own_process(*arguments)

        return run

    def _planner(self, rule: Any) -> Callable[[Any], list[str]]:
        """An input function, since Snakemake calls it for each job that it considers."""

        def plan(wildcards: Any) -> list[str]:
            if not self._workflow.is_main_process:
                return []
            with plain_errors(self.run.settings.language):
                if self._trusts_receipts:
                    self._force_outdated(
                        rule.expand_output(dict(wildcards))[0], rule.params.job(wildcards)
                    )
            return []

        return plan

    @cached_property
    def _trusts_receipts(self) -> bool:
        return "PARAMS" in {trigger.name for trigger in self._workflow.rerun_triggers}

    def _force_outdated(self, outputs: Iterable[Any], values: dict[str, Any]) -> None:
        for output in outputs:
            path = Path(str(output))
            if path.is_file() and self._session.study.is_outdated(path, values):
                # Where Snakemake's own record shows the change, it gives the better reason.
                if self._workflow.persistence.params(output) in (None, [repr(values)]):
                    self._workflow.dag.forcefiles.add(output)
                return

    def _hook(self, *_: object, **__: object) -> None:
        """Runs once the targets are known, and before any job is planned."""
        workflow, dag = self._workflow, self._workflow.dag
        if self.is_main:  # Our params hold no tables, so jobs need not wait for pandas' import.
            records = workflow.persistence
            records._serialize_param_pandas = records._serialize_param_builtin
        for name, rule in self._rules.items():
            if rule in dag.targetrules and workflow.executor_plugin:
                with plain_errors(self.run.settings.language):
                    self.run.require_means_for(name)
            for rules, files in (
                (dag.targetrules, dag.targetfiles),
                (dag.forcerules, dag.forcefiles),
            ):
                files.update(self._files_of_target.get(name, []) if rule in rules else [])
        again = self._session.study.to_redraw(self._is_whole)
        dag.targetfiles.update(path.as_posix() for path in again if self._can_make(path))
        # In a module, `onstart:` and its kin are ignored, and the host may have its own.
        workflow._onstart = _in_turn(self._begin, workflow._onstart)
        workflow._onsuccess = _in_turn(self._succeed, workflow._onsuccess)
        workflow._onerror = _in_turn(workflow._onerror, self._fail)

    @property
    def targets(self) -> set[str]:
        """The names of our rules that were asked for."""
        return {
            name for name, rule in self._rules.items() if rule in self._workflow.dag.targetrules
        }

    @property
    def _is_whole(self) -> bool:
        return "all" in self.targets or not (self.is_main or self.targets)

    def _can_make(self, path: Path) -> bool:
        return any(rule.is_producer(path.as_posix()) for rule in self._rules.values())

    def _begin(self, _: object) -> None:
        dag, own = self._workflow.dag, {rule for rule in self._rules.values() if rule.script}
        orders = {
            job: Order.of(job.input, job.output, job.log, job.params, self.run.settings.language)
            for job in dag.jobs
            if job.rule in own
        }
        self._orders = {job: order for job, order in orders.items() if dag.needrun(job)}
        if not self._orders:
            return
        current = [order for job, order in orders.items() if job not in self._orders]
        self._session.begin(list(self._orders.values()), current, self._is_whole, self._can_make)
        if self._is_local and self._workflow.local_exec and len(self._orders) > 2:
            steps = {order.values["step"] for order in self._orders.values()}
            _WORKERS.warm_up(
                min(self._workflow.cores, _WARMED_AT_ONCE), [s for s in _SLOW_IMPORTS if s in steps]
            )

    def _note_finished(self, also: int | None = None) -> None:
        dag = self._workflow.dag
        for job, order in self._orders.items():
            if dag.finished(job) or dag.jobid(job) == also:
                self._session.job_finished(order)

    def _succeed(self, _: object) -> None:
        self._note_finished()
        self._session.succeed()
        if self.is_main:  # The exit would wait a second for the timers that limit the job rate.
            for thread in threading.enumerate():
                if isinstance(thread, threading.Timer):
                    thread.cancel()

    def _fail(self, _: object) -> None:
        _WORKERS.close()
        self._note_finished()
        if reason := self._session.fail():
            workflow = self._workflow
            ran = {*filter(workflow.dag.finished, self._orders), *workflow.scheduler.failed}
            for output in (output for job in ran & self._orders.keys() for output in job.output):
                workflow.persistence.cleanup_metadata(output)  # It speaks of the undone run.
            sys.exit(reason)
        if self._interrupted:
            sys.exit(self._session.words("run.interrupted"))

    def _shows(self, record: logging.LogRecord) -> bool:
        """Whether a message of Snakemake's reaches the terminal. Its own log file gets them all."""
        workflow, session, text = self._workflow, self._session, str(record.msg)
        if getattr(record, "exception", "") == "ProtectedOutputException":
            locked = [
                path
                for path in session.run.results.rglob("*")
                if is_read_only(path) and path.as_posix() in text
            ]
            record.msg = session.words("error.read_only", path=locked[0]) if locked else text
        if text.startswith("Finished jobid"):
            self._note_finished(getattr(record, "job_id", None))
        self._interrupted |= text.startswith("Terminating processes on user request")
        if workflow.output_settings.verbose or workflow.output_settings.debug_dag:
            return True
        if record.levelno >= logging.WARNING:
            return not (self._interrupted or session.refusal())
        is_plain_run = workflow.executor_plugin and not (workflow.dryrun or workflow.touch)
        if self.is_main and text.startswith(("Workflow has started", "Assuming unrestricted")):
            return False
        if not (self.is_main and is_plain_run) or workflow.execution_settings.no_hooks:
            return True
        if text.startswith("Nothing to be done"):
            session.say(session.words("run.current", path=session.run.results))
        return text.startswith(("Creating conda", "Downloading and installing"))


def _memory(wildcards: Any, input: Any, attempt: int) -> int:
    """Megabytes to reserve: the imports, and a multiple of the input, which may be compressed."""
    return attempt * int(1000 + 25 * input.size_mb)


def _in_turn(*hooks: Callable[..., None]) -> Callable[..., None]:
    def call(*arguments: object, **options: object) -> None:
        for hook in hooks:
            hook(*arguments, **options)

    return call


def _allow_spaces_in_interpreter_path() -> None:
    """Snakemake starts each script with `sys.executable` unquoted, so it must be a bare name."""
    interpreter = Path(sys.executable)
    if shlex.quote(interpreter.as_posix()) != interpreter.as_posix():
        os.environ["PATH"] = os.pathsep.join([str(interpreter.parent), os.environ["PATH"]])
        sys.executable = interpreter.name
