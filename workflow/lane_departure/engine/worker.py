"""A process that runs one job after another, and so pays for its imports only once.

    python -P worker.py [JOB.json | --fork]

With a file, as under conda, it runs that one job. With `--fork`, it forks workers for the pool.
"""

import gc
import json
import os
import signal
import sys
import threading
import time
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import BinaryIO, NoReturn

_LONG_JOB_SECONDS = 8
"""After a job that took longer, unused memory is given back to the system."""
_OBJECTS_PER_COLLECTION = 100_000
"""How many new objects it takes to start Python's garbage collector."""
_STDIN = 0
_STDOUT = 1
_STDERR = 2


def serve() -> NoReturn:
    """Run the jobs that arrive on standard input, until that pipe closes.

    Each line is JSON: either a job, or a list of modules to import while no job waits. Each job is
    answered on standard output, with the byte "1" if it succeeded and "0" if not.
    """
    from lane_departure.engine.forking import import_ahead

    requests, answers = _take_over_pipes()
    lines: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, lines), daemon=True).start()
    to_import: list[str] = []
    while True:
        try:
            line = lines.get(block=not to_import)
        except Empty:  # No job waits, so there is time for one import.
            import_ahead(to_import.pop(0))
            continue
        if line.startswith(b"["):
            to_import += json.loads(line)
            continue
        start = time.monotonic()
        succeeded = _execute(line)
        if time.monotonic() - start > _LONG_JOB_SECONDS:
            _release_memory()
        answers.write(b"1" if succeeded else b"0")


def _take_over_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Return private handles on the pipes of requests and of answers.

    Standard input is then empty, and standard output goes to standard error. So nothing that a
    library reads or prints can touch the pipes.
    """
    requests = os.fdopen(os.dup(_STDIN), "rb")
    answers = os.fdopen(os.dup(_STDOUT), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), _STDIN)
    os.dup2(_STDERR, _STDOUT)
    return requests, answers


def _listen(requests: BinaryIO, lines: "SimpleQueue[bytes]") -> None:
    """Put each line of `requests` into the queue `lines`, and end the process after the last.

    The pipe closes when Snakemake ends, even by `kill -9`, and the worker must end with it.
    """
    try:
        for line in requests:
            lines.put(line)
    finally:
        os._exit(0)


def _execute(job_json: bytes) -> bool:
    """Run one job, and return whether it succeeded."""
    from lane_departure.engine.execution import execute
    from lane_departure.steps.job import Job

    return execute(Job.from_json(job_json))


def _release_memory() -> None:
    import pyarrow

    gc.collect()
    pyarrow.default_memory_pool().release_unused()


def main() -> None:
    """Run the job in the file that the command line names, or else serve the pool."""
    # Jobs use the library beside the Snakefile, even if another copy is installed.
    workflow_folder = Path(__file__).resolve().parents[2]
    sys.path.insert(0, str(workflow_folder))
    os.environ.setdefault("RAYON_NUM_THREADS", "1")  # These are the threads of the typesetter.
    # Most objects come from imports and never become garbage, so searching them is wasted.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    is_forker = sys.argv[1:] == ["--fork"]
    if len(sys.argv) > 1 and not is_forker:
        job_file = Path(sys.argv[1])
        succeeded = _execute(job_file.read_bytes())
        sys.exit(0 if succeeded else 1)
    # Ctrl-C ends the worker at once, and silently. A run in the background goes on ignoring it.
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if is_forker:
        from lane_departure.engine.forking import fork_workers

        fork_workers(serve, fresh_worker=sys.orig_argv[:-1])
    serve()


if __name__ == "__main__":
    main()
