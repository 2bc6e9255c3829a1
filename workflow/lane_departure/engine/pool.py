"""The worker processes of a run, which stay alive between jobs and so import libraries only once.

They are spawned, never forked, so that they work alike on Windows. `worker.py` is their program.
"""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from lane_departure.steps.job import Job

WORKER = Path(__file__).resolve().with_name("worker.py")
_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}
_MEBIBYTE = 2**20
# On Linux, freed arrays are kept for the next ones. Fresh memory costs more than the arithmetic.
_REUSE_MEMORY = {
    "MALLOC_MMAP_THRESHOLD_": str(32 * _MEBIBYTE),
    "MALLOC_TRIM_THRESHOLD_": str(128 * _MEBIBYTE),
}


class WorkerDiedError(ChildProcessError):
    """The error for a worker that ended during a job. `code` is its exit code."""

    def __init__(self, code: int) -> None:
        super().__init__(f"The job's process ended with the code {code}.")
        self.code = code


class Pool:
    """The workers of a run. Each job takes an idle worker, or starts a new one.

    The pool sets no limit, because Snakemake decides how many jobs run at once.
    """

    def __init__(self) -> None:
        self._started: list[subprocess.Popen[bytes]] = []
        self._idle: list[subprocess.Popen[bytes]] = []
        self._lock = threading.Lock()  # Snakemake calls `execute` from several threads.

    def warm_up(self, modules: list[str]) -> None:
        """Start a worker that imports `modules`, such as "inputs.table", while no job waits."""
        worker = self._start()
        _send(worker, json.dumps(["engine.execution", *modules]))
        self._idle.append(worker)

    def execute(self, job: Job) -> bool:
        """Run the job in a worker, and return whether it succeeded.

        Raises:
            WorkerDiedError: The worker ended without an answer.
        """
        worker = self._take_worker(job)
        _send(worker, job.as_json())
        assert worker.stdout
        answer = worker.stdout.read(1)
        if not answer:
            raise WorkerDiedError(worker.wait())
        self._idle.append(worker)
        return answer == b"1"

    def close(self) -> None:
        """Kill every worker, and wait until it has ended."""
        for worker in self._started:
            worker.kill()
            worker.communicate()
        self._started = []
        self._idle = []

    def _take_worker(self, job: Job) -> subprocess.Popen[bytes]:
        """Return the idle worker that suits the job best, or else a new one. It is now busy."""
        with self._lock:
            if not self._idle:
                return self._start()
            # The first worker has imported what drawing needs, and later ones what fitting needs.
            if job.step == "models.fit":
                worker = max(self._idle, key=self._started.index)
            else:
                worker = min(self._idle, key=self._started.index)
            self._idle.remove(worker)
            return worker

    def _start(self) -> subprocess.Popen[bytes]:
        # -P keeps this folder's modules from shadowing a library.
        command = [sys.executable, "-P", str(WORKER)]
        # The user's environment may override the memory settings, but not the number of threads.
        variables = _REUSE_MEMORY | os.environ | _ONE_THREAD
        worker = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=variables
        )
        self._started.append(worker)
        return worker


def _send(worker: "subprocess.Popen[bytes]", line: str) -> None:
    """Write one line to the worker's standard input."""
    assert worker.stdin
    with suppress(OSError):  # It has died, which reading its answer will show.
        worker.stdin.write(f"{line}\n".encode())
        worker.stdin.flush()
