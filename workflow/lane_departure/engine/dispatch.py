"""From a rule to its step: the rule's params, and the call."""

import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import FunctionType
from typing import Any

from snakemake.shell import shell

from lane_departure.core.wording.words import Words
from lane_departure.engine.fingerprint import code_hash
from lane_departure.engine.messages import REFUSAL, read_messages
from lane_departure.engine.pool import WORKER, Pool, WorkerDiedError
from lane_departure.engine.terminal import Terminal, plain_errors
from lane_departure.steps.job import Job

Values = dict[str, Any]
_CTRL_C = (-signal.SIGINT, 0xC000013A)  # the exit codes on Unix and on Windows


@dataclass(frozen=True, eq=False)
class Params:
    """All that a step depends on besides its inputs. Snakemake calls it for each job.

    It gives one plain dict, because Snakemake misses a swap of two params and any change in an
    object.
    """

    dispatcher: "Dispatcher"
    step: str
    values: Callable[[Mapping[str, str]], Values]

    def __call__(self, wildcards: Any) -> Values:
        # It must take no other argument, or Snakemake would ignore changes in what it gives.
        self.dispatcher.begin()  # A flag such as --allowed-rules can leave out every first rule.
        named = dict(wildcards.items())
        with plain_errors(self.dispatcher.words.language):
            values = self.values(named)
        return values | {"forced": True} if (self.step, named) in self.dispatcher.forced else values


class Dispatcher:
    def __init__(
        self,
        build: Path,
        words: Words,
        terminal: Terminal,
        pool: Pool | None,
        begin: Callable[[], None],
    ) -> None:
        """Without a `pool`, as under conda, each job runs in a process of its own."""
        self.build = build
        self.words = words
        self.begin = begin
        self._terminal = terminal
        self._pool = pool
        self.forced: list[tuple[str, dict[str, str]]] = []
        """For a dry run: the step and the wildcards of each job that `-f PATH` would run again."""

    def params(
        self,
        function: FunctionType,
        values: Values,
        per_job: Callable[[Mapping[str, str]], Values] | None = None,
        reads: Iterable[str] = (),
        variant: str = "",
    ) -> Params:
        """Returns a rule's params.

        `reads` names further modules or data files of the library, and `variant` tells apart the
        rules that share a function.
        """
        step = f"{_name_of(function)} {variant}".strip()
        reads = tuple(reads)

        def values_of_job(wildcards: Mapping[str, str]) -> Values:
            own = per_job(wildcards) if per_job else {}
            return {"step": step} | values | own | {"code": code_hash(_name_of(function), *reads)}

        return Params(self, step, values_of_job)

    def call(self, rule: Values) -> None:
        """Runs the step that the rule's params name. `rule` has the variables of its `run:`."""
        function, _, _variant = rule["params"].job["step"].partition(" ")
        job = Job(
            function,
            _by_name(rule["input"]),
            _by_name(rule["output"]),
            Path(rule["log"][0]),
            self.build,
            rule["params"].job,
            dict(rule["wildcards"].items()),
            self.words.language,
        )
        if self._pool is None:
            _call_in_environment(job, rule)
            return
        if (
            "pandas" not in sys.modules
        ):  # Snakemake would import it after the job, and not meanwhile.
            threading.Thread(target=import_module, args=["pandas"], daemon=True).start()
        try:
            if not self._pool.execute(job):
                refusal = "".join(read_messages(job.log, REFUSAL))
                raise ChildProcessError(refusal or "The step failed.")
        except WorkerDiedError as death:
            key = "run.interrupted" if death.code in _CTRL_C else "run.killed"
            self._terminal.failure = self.words(key, step=job.log.stem, code=death.code)
            raise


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
