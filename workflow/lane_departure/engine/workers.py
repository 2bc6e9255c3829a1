"""The warm workers of a run. They are spawned, never forked, so Windows gets the same ones."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from queue import Empty, LifoQueue

from lane_departure.engine.fingerprint import LIBRARY
from lane_departure.engine.orders import Order

_START = (
    f"import sys; sys.path.insert(0, sys.argv[1]); from {__package__}.worker import serve; serve()"
)
_PYTHON = sys.executable  # before it is shortened for the sake of Snakemake's scripts
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class Workers:
    """Snakemake decides how many jobs run at once. Each takes an idle worker, or starts one."""

    def __init__(self) -> None:
        self._started: list[subprocess.Popen[bytes]] = []
        self._idle: LifoQueue[subprocess.Popen[bytes]] = LifoQueue()

    def warm_up(self, count: int, steps: list[str]) -> None:
        """Has at least so many workers import these steps, whenever no job waits for them."""
        for _ in range(count - len(self._started)):
            self._idle.queue.insert(0, self._start())  # behind those that are warmer
        for worker in self._started:
            _send(worker, steps)

    def perform(self, order: Order) -> None:
        try:
            worker = self._idle.get_nowait()
        except Empty:
            worker = self._start()
        _send(worker, order)
        assert worker.stdout
        answer = worker.stdout.read(1)
        if not answer:
            raise ChildProcessError(f"The job's process ended with the code {worker.wait()}.")
        self._idle.put(worker)
        if answer != b"1":
            raise ChildProcessError(f"The job failed; see {order.log}.")

    def close(self) -> None:
        for worker in self._started:
            worker.kill()
            worker.communicate()
        self._started, self._idle = [], LifoQueue()

    def _start(self) -> subprocess.Popen[bytes]:
        # -P keeps the user's own files, such as random.py, from shadowing a library.
        command = [_PYTHON, "-P", "-c", _START, str(LIBRARY.parent)]
        pipe = subprocess.PIPE
        worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | _ONE_THREAD)
        self._started.append(worker)
        return worker


def _send(worker: "subprocess.Popen[bytes]", message: Order | list[str]) -> None:
    assert worker.stdin
    with suppress(OSError):  # It has died, which reading its answer will show.
        worker.stdin.write(pickle.dumps(message))
        worker.stdin.flush()
