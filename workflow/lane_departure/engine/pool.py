"""The worker processes of a run, which stay alive between jobs and so import libraries only once.

`worker.py` is their program. On Linux, several workers share their imports, as `forking.py` says.
Windows has no fork, and on macOS it can crash in the system's libraries.
"""

import json
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from lane_departure.engine.progress_bar import can_show_bar, print_above_bar
from lane_departure.steps.job import Job

WORKER = Path(__file__).resolve().with_name("worker.py")
_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # Importing Arrow would start a thread for jemalloc, and so prevent forks.
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
}
_MEBIBYTE = 2**20
# On Linux, freed arrays are kept for the next ones. Fresh memory costs more than the arithmetic.
_REUSE_MEMORY = {
    "MALLOC_MMAP_THRESHOLD_": str(32 * _MEBIBYTE),
    "MALLOC_TRIM_THRESHOLD_": str(128 * _MEBIBYTE),
}
_LATER_STEPS = ("models.fit", "models.score", "features.mutual_information", "report.report")
_LONGEST_EXIT_CODE = 16  # bytes


class WorkerDiedError(ChildProcessError):
    """The error for a worker that ended during a job. `code` is its exit code."""

    def __init__(self, code: int) -> None:
        super().__init__(f"The job's process ended with the code {code}.")
        self.code = code


@dataclass(frozen=True, eq=False)
class _Worker:
    """The pool's ends of the pipes to one worker."""

    requests: IO[bytes]
    answers: IO[bytes]
    wait: Callable[[], int]
    """It waits until the worker has ended, and returns its exit code."""

    def send(self, line: str) -> None:
        """Write one line to the worker's standard input."""
        with suppress(OSError):  # It has died, which reading its answer will show.
            self.requests.write(f"{line}\n".encode())
            self.requests.flush()


class _Forker:
    """The pool's side of the process that `forking.py` describes."""

    def __init__(self) -> None:
        self._socket, far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with far_end:
            self.process = _start_process("--fork", stdin=far_end, stdout=subprocess.DEVNULL)
        self._forks = 0
        self._asking = threading.Lock()

    def fork(self, modules: list[str]) -> _Worker:
        """Return a worker that will have `modules`, and those of all earlier workers.

        It does not wait for the imports. A job that is sent meanwhile waits in the pipe.
        """
        far_requests, requests = os.pipe()
        answers, far_answers = os.pipe()
        with suppress(OSError):  # The process has died, which reading an answer will show.
            message = json.dumps(modules).encode()
            socket.send_fds(self._socket, [message], [far_requests, far_answers])
        os.close(far_requests)
        os.close(far_answers)
        wait = partial(self._wait_for, self._forks)
        self._forks += 1
        return _Worker(os.fdopen(requests, "wb"), os.fdopen(answers, "rb"), wait)

    def _wait_for(self, number: int) -> int:
        """Return a worker's exit code, which only its parent can learn, or else the parent's."""
        with self._asking, suppress(OSError, ValueError):
            self._socket.send(b"%d" % number)
            return int(self._socket.recv(_LONGEST_EXIT_CODE))
        return self.process.wait()

    def close(self) -> None:
        """End the process and its workers, and wait until they have ended."""
        self.process.terminate()
        self.process.wait()
        self._socket.close()


class Pool:
    """The workers of a run. Each job takes an idle worker, or starts a new one.

    The pool sets no limit, because Snakemake decides how many jobs run at once.
    """

    def __init__(self) -> None:
        self._started: list[_Worker] = []
        self._idle: list[_Worker] = []
        self._spawned: list[subprocess.Popen[bytes]] = []
        self._forker: _Forker | None = None
        self._lock = threading.Lock()  # Snakemake calls `execute` from several threads.

    def warm_up(self, imports: list[list[str]]) -> None:
        """Start a worker for each list of `imports`, which it makes before its first job arrives.

        Each names modules of this library, such as "inputs.table", or of others.
        """
        if sys.platform == "linux" and len(imports) > 1 and not self._forker:
            self._forker = _Forker()
        for modules in imports:
            self._idle.append(self._start(["engine.execution", *modules]))

    def execute(self, job: Job) -> bool:
        """Run the job in a worker, and return whether it succeeded.

        Raises:
            WorkerDiedError: The worker ended without an answer.
        """
        worker = self._take_worker(job)
        worker.send(job.as_json())
        answer = worker.answers.read(1)
        if not answer:
            raise WorkerDiedError(worker.wait())
        self._idle.append(worker)
        return answer == b"1"

    def close(self) -> None:
        """Kill every worker, and wait until it has ended."""
        if self._forker:
            self._forker.close()
        for process in self._spawned:
            process.kill()
            process.wait()
        for worker in self._started:
            with suppress(OSError):  # A request may be left that the worker never read.
                worker.requests.close()
            worker.answers.close()
        self._started = []
        self._idle = []
        self._spawned = []
        self._forker = None

    def _take_worker(self, job: Job) -> _Worker:
        """Return the idle worker that suits the job best, or else a new one. It is now busy."""
        with self._lock:
            suitable = sorted(self._idle, key=self._started.index)
            # The first worker is ready soonest, because it imports only what drawing needs.
            if _needs_later_imports(job):
                suitable.reverse()
                if self._forker and self._started[0] in suitable:
                    suitable.pop()  # A new fork costs less than those imports.
            if not suitable:
                return self._start([])
            self._idle.remove(suitable[0])
            return suitable[0]

    def _start(self, modules: list[str]) -> _Worker:
        """Start a worker that imports `modules`, and return it."""
        if self._forker:
            worker = self._forker.fork(modules)
        else:
            process = _start_process(stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            assert process.stdin and process.stdout
            self._spawned.append(process)
            worker = _Worker(process.stdin, process.stdout, process.wait)
            worker.send(json.dumps(modules))
        self._started.append(worker)
        return worker


def _needs_later_imports(job: Job) -> bool:
    """Return whether the job needs scikit-learn, more of SciPy, or the writers of the report."""
    return job.step in _LATER_STEPS or "models" in job.input


def _start_process(*arguments: str, **streams: Any) -> "subprocess.Popen[bytes]":
    """Start `worker.py` with these `arguments`, and with `streams` as `Popen` takes them."""
    # -P keeps this folder's modules from shadowing a library.
    command = [sys.executable, "-P", str(WORKER), *arguments]
    # The user's environment may override the memory settings, but not the number of threads.
    variables = _REUSE_MEMORY | os.environ | _ONE_THREAD
    if not can_show_bar():
        return subprocess.Popen(command, env=variables, **streams)
    # What a job prints, such as a traceback, would otherwise land in the middle of the bar.
    variables["PYTHONIOENCODING"] = "utf-8"
    process = subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, **streams)
    threading.Thread(target=_pass_on, args=[process.stderr], daemon=True).start()
    return process


def _pass_on(printed: IO[bytes]) -> None:
    """Print each line that a worker has `printed`, until it ends."""
    with printed:
        for line in printed:
            print_above_bar(line.decode(errors="replace").rstrip("\r\n"))
