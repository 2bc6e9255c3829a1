"""The warm workers of a run. They are spawned, never forked, so Windows gets the same ones."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from lane_departure.steps.job import Job

WORKER = Path(__file__).resolve().with_name("worker.py")
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# On Linux, freed arrays are kept for the next ones. Fresh memory costs more than the arithmetic.
_REUSE_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}


class WorkerDiedError(ChildProcessError):
    def __init__(self, code: int) -> None:
        super().__init__(f"The job's process ended with the code {code}.")
        self.code = code


class Pool:
    """Snakemake decides how many jobs run at once. Each takes an idle worker, or starts one."""

    def __init__(self) -> None:
        self._started: list[subprocess.Popen[bytes]] = []
        self._idle: list[subprocess.Popen[bytes]] = []
        self._choosing = threading.Lock()

    def warm_up(self, modules: list[str]) -> None:
        """Starts a worker, which imports these modules while no job waits."""
        _send(worker := self._start(), json.dumps(["engine.execution", *modules]))
        self._idle.append(worker)

    def execute(self, job: Job) -> bool:
        """Whether the job succeeded."""
        with self._choosing:
            # The first worker has what drawing needs, and the later ones what fitting needs.
            choose = max if job.step == "models.fit" else min
            if worker := choose(self._idle, key=self._started.index, default=None):
                self._idle.remove(worker)
            else:
                worker = self._start()
        _send(worker, job.as_json())
        assert worker.stdout
        if not (answer := worker.stdout.read(1)):
            raise WorkerDiedError(worker.wait())
        self._idle.append(worker)
        return answer == b"1"

    def close(self) -> None:
        for worker in self._started:
            worker.kill()
            worker.communicate()
        self._started = []
        self._idle = []

    def _start(self) -> subprocess.Popen[bytes]:
        # -P keeps this folder's modules from shadowing a library.
        command = [sys.executable, "-P", str(WORKER)]
        pipe = subprocess.PIPE
        variables = _REUSE_MEMORY | os.environ | _ONE_THREAD
        worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=variables)
        self._started.append(worker)
        return worker


def _send(worker: "subprocess.Popen[bytes]", line: str) -> None:
    assert worker.stdin
    with suppress(OSError):  # It has died, which reading its answer will show.
        worker.stdin.write(f"{line}\n".encode())
        worker.stdin.flush()
