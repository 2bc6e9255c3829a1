"""A process that imports the libraries once, and forks workers that then have them. Linux only.

A fork copies just the thread that calls it, so a lock held by any other would stay locked for good.
This process therefore runs no job, and counts its threads before each fork. If a library has
started one, the worker is started afresh instead.
"""

import gc
import json
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

_LIBRARY = Path(__file__).parents[1]
_LONGEST_REQUEST = 2**16  # bytes
_STDIN = 0
_STDOUT = 1


def import_ahead(module: str) -> None:
    """Import `module` before any job needs it.

    The name is that of a module of this library, such as "inputs.table", or else of another's.
    """
    is_ours = (_LIBRARY / module.partition(".")[0]).is_dir()
    with suppress(Exception):  # The job that needs the module will meet the error, and report it.
        import_module(f"lane_departure.{module}" if is_ours else module)
    gc.freeze()  # The garbage collector need not search what the import has made.


def fork_workers(serve: Callable[[], NoReturn], fresh_worker: list[str]) -> NoReturn:
    """Answer the pool's requests, which arrive on the socket that is standard input.

    Each is JSON. A list of modules comes with two pipes, and asks for a worker that has imported
    them and uses those pipes. A number asks for the exit code of that worker, counted from 0.

    Args:
        serve: The program of a forked worker.
        fresh_worker: The command that starts a worker without a fork.
    """
    pool = socket.socket(fileno=_STDIN)
    running: dict[int, int] = {}  # the process id of each worker, by its number
    signal.signal(signal.SIGTERM, lambda *_: _end_with(running))
    started = 0
    for request, pipes in _requests(pool):
        if isinstance(request, int):
            _, status = os.waitpid(running.pop(request), 0)
            with suppress(ConnectionError):
                pool.send(b"%d" % os.waitstatus_to_exitcode(status))
            continue
        for module in request:
            import_ahead(module)
        # The signal waits until the worker is listed here, and has dropped this handler.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
        running[started] = _start_worker(pipes, serve, fresh_worker)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        started += 1
    _end_with(running)


def _requests(pool: socket.socket) -> Iterator[tuple[list[str] | int, list[int]]]:
    """Yield each request with its pipes, until Snakemake has ended, even if by `kill -9`."""
    with suppress(ConnectionError):
        while True:
            message, pipes, _, _ = socket.recv_fds(pool, _LONGEST_REQUEST, maxfds=2)
            if not message:
                return
            yield json.loads(message), pipes


def _start_worker(pipes: list[int], serve: Callable[[], NoReturn], fresh_worker: list[str]) -> int:
    """Start a worker with `pipes` as its standard input and output, and return its process id."""
    handles = list(zip(pipes, (_STDIN, _STDOUT), strict=True))
    threads = list(Path("/proc/self/task").glob("*"))  # Python knows only of its own threads.
    if len(threads) == 1:
        process_id = os.fork()
    else:
        actions = [(os.POSIX_SPAWN_DUP2, pipe, handle) for pipe, handle in handles]
        process_id = os.posix_spawn(
            sys.executable, fresh_worker, os.environ, file_actions=actions, setsigmask=[]
        )
    is_worker = process_id == 0
    for pipe, handle in handles:
        if is_worker:
            os.dup2(pipe, handle)
        os.close(pipe)
    if is_worker:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        serve()
    return process_id


def _end_with(workers: dict[int, int]) -> NoReturn:
    """Kill the `workers`, wait until they have ended, and end this process too."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    for process_id in workers.values():
        os.kill(process_id, signal.SIGKILL)
    for process_id in workers.values():
        os.waitpid(process_id, 0)
    os._exit(128 + signal.SIGTERM)
