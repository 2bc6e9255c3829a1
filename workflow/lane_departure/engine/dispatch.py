"""From a rule to its step: the rule's params, and the call."""

import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from snakemake.shell import shell

from lane_departure.core.wording.words import Words
from lane_departure.engine.build import Build
from lane_departure.engine.fingerprint import code_hash
from lane_departure.engine.messages import REFUSAL, read_messages
from lane_departure.engine.pool import WORKER, Pool, WorkerDiedError
from lane_departure.engine.spare_outputs import SpareOutputs
from lane_departure.engine.terminal import Terminal, plain_errors
from lane_departure.steps.job import Job

Values = dict[str, Any]
ValuesOfJob = Callable[[Mapping[str, str]], Values]
"""A function from a job's wildcards to values for that job."""

_CTRL_C_EXIT_CODES = (-signal.SIGINT, 0xC000013A)  # on Unix, and on Windows


@dataclass(frozen=True, eq=False)
class Params:
    """All that a step depends on besides its input files. Snakemake calls it for each job.

    It gives one plain dict, because Snakemake misses a swap of two params and any change in an
    object.
    """

    dispatcher: "Dispatcher"
    step: str
    values: ValuesOfJob
    always: bool = False
    """Whether the step runs code of the user's, which may read anything. No params can then tell
    that its outputs still hold, so it runs in every command that needs them."""

    def __call__(self, wildcards: Any) -> Values:
        """Return the params of the job with these wildcards."""
        # It must take no other argument, or Snakemake would ignore changes in what it gives.
        self.dispatcher.begin()  # A flag such as --allowed-rules can leave out every first rule.
        named = dict(wildcards.items())
        with plain_errors(self.dispatcher.words.language):
            values = self.values(named)
        if (self.step, named) in self.dispatcher.forced:
            return values | {"forced": True}  # Changed params make Snakemake plan the job.
        return values


class Dispatcher:
    """The link between the rules and the steps. It makes each rule's params, and runs its jobs.

    Args:
        build: The folder in which jobs write.
        words: The sentences of the user's language.
        terminal: It is told why a worker died.
        pool: The workers. Without them, as under conda, each job gets a process of its own.
        begin: It begins the run, and does nothing if that has happened.
    """

    def __init__(
        self,
        build: Path,
        words: Words,
        terminal: Terminal,
        pool: Pool | None,
        begin: Callable[[], None],
    ) -> None:
        self.build = build
        self.words = words
        self.begin = begin
        self._terminal = terminal
        self._pool = pool
        self.forced: list[tuple[str, dict[str, str]]] = []
        """For a dry run: the step and the wildcards of each job that `-f PATH` would run again."""

    def params(
        self,
        step: str,
        values: Values,
        per_job: ValuesOfJob | None = None,
        reads: Iterable[str] = (),
        variant: str = "",
        always: bool = False,
    ) -> Params:
        """Return a rule's params.

        Args:
            step: The module of `steps/` that the rule runs, such as `features.pca`.
            values: The settings, and whatever else all jobs of the rule get.
            per_job: It gives further values, from a job's wildcards.
            reads: Modules or data files of the library that the step uses without importing them.
                The rule runs again when one of them changes.
            variant: A word that tells apart the rules that run the same step.
            always: Whether the rule runs in every command that needs its outputs.
        """
        name = f"{step} {variant}".strip()
        sources = (f"steps.{step}", *reads)

        def values_of_job(wildcards: Mapping[str, str]) -> Values:
            own_values = per_job(wildcards) if per_job else {}
            return {"step": name} | values | own_values | {"code": code_hash(*sources)}

        return Params(self, name, values_of_job, always)

    def call(self, rule: Values) -> None:
        """Run the step that the rule's params name. `rule` has the variables of its `run:`."""
        values = rule["params"].job
        step, _, _variant = values["step"].partition(" ")
        job = Job(
            step=step,
            input=_paths_by_name(rule["input"]),
            output=_paths_by_name(rule["output"]),
            log=Path(rule["log"][0]),
            build=self.build,
            values=values,
            wildcards=dict(rule["wildcards"].items()),
            language=self.words.language,
        )
        if SpareOutputs(Build(self.build)).take_back(job):
            return
        if self._pool is None:
            _call_in_environment(job, rule)
        else:
            self._call_in_worker(job, self._pool)

    def _call_in_worker(self, job: Job, pool: Pool) -> None:
        # Snakemake imports pandas after the first job. Doing so meanwhile saves that wait.
        if "pandas" not in sys.modules:
            threading.Thread(target=import_module, args=["pandas"], daemon=True).start()
        try:
            succeeded = pool.execute(job)
        except WorkerDiedError as death:
            key = "run.interrupted" if death.code in _CTRL_C_EXIT_CODES else "run.killed"
            self._terminal.failure = self.words(key, step=job.log.stem, code=death.code)
            raise
        if not succeeded:
            refusal = "".join(read_messages(job.log, REFUSAL))
            raise ChildProcessError(refusal or "The step failed.")


def _paths_by_name(files: Any) -> dict[str, list[Path]]:
    """Return a rule's named files. Snakemake gives one file as a string, and several as a list."""
    paths = {}
    for name, named in files.items():
        listed = [named] if isinstance(named, str) else named
        paths[name] = [Path(str(file)) for file in listed]
    return paths


def _call_in_environment(job: Job, rule: Values) -> None:
    """Run the job by way of `shell`, since only so does a `run:` block get its environment."""
    with tempfile.TemporaryDirectory(dir=job.log.parent) as folder:
        Path(folder, "job.json").write_text(job.as_json())
        variables = {name: value for name, value in rule.items() if not name.startswith("_")}
        shell("python -P {worker:q} {folder:q}/job.json", worker=WORKER, folder=folder, **variables)
