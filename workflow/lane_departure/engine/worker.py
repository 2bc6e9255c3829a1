"""A process that runs one job after another, and so pays for its imports only once.

    python -P worker.py [JOB.json]

With a file, as under conda, it runs that one job.
"""

import gc
import json
import os
import signal
import sys
import threading
import time
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import BinaryIO

_LONG_JOB_SECONDS = 8


def serve() -> None:
    """Each line of standard input is a job, or a list of modules to import while none waits."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is for a run in the background
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, and silently.
    # The pipes get handles of their own, which nothing that a library prints or reads can touch.
    requests = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    lines: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, lines), daemon=True).start()
    to_import: list[str] = []
    while True:
        try:
            line = lines.get(block=not to_import)
        except Empty:
            import_module(f"lane_departure.{to_import.pop(0)}")
            gc.freeze()
            continue
        if line.startswith(b"["):
            to_import += json.loads(line)
            continue
        start = time.monotonic()
        succeeded = _execute(line)
        if time.monotonic() - start > _LONG_JOB_SECONDS:
            _release_memory()
        answers.write(b"1" if succeeded else b"0")


def _listen(requests: BinaryIO, lines: "SimpleQueue[bytes]") -> None:
    """The pipe closes when Snakemake ends, even by `kill -9`, and the worker must end with it."""
    try:
        for line in requests:
            lines.put(line)
    finally:
        os._exit(0)


def _execute(job: bytes) -> bool:
    from lane_departure.engine.execution import execute
    from lane_departure.steps.job import Job

    return execute(Job.from_json(job))


def _release_memory() -> None:
    import pyarrow

    gc.collect()
    pyarrow.default_memory_pool().release_unused()


if __name__ == "__main__":
    # The library beside the Snakefile, even if another copy is installed.
    sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
    os.environ.setdefault("RAYON_NUM_THREADS", "1")  # the typesetter's
    # Most objects come from imports and never become garbage, so searching them is wasted.
    gc.set_threshold(100_000)
    if sys.argv[1:]:
        sys.exit(0 if _execute(Path(sys.argv[1]).read_bytes()) else 1)
    serve()
