"""A process that runs one job after another, and so pays for its imports only once."""

import gc
import os
import pickle
import signal
import sys
import threading
import time
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import Any, BinaryIO

from lane_departure.engine.orders import Order

_LONG_JOB_SECONDS = 8


def serve() -> None:
    """Takes orders on standard input, and answers each on standard output."""
    _tune()
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is for a run in the background
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, and silently.
    # The pipes get handles of their own, which nothing that a library prints or reads can touch.
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    orders: SimpleQueue[Order | list[str]] = SimpleQueue()
    threading.Thread(target=_listen, args=(questions, orders), daemon=True).start()
    cold = ["engine.perform"]  # imported one by one while no job waits
    while True:
        try:
            order = orders.get(block=not cold)
        except Empty:
            import_module(f"lane_departure.{cold.pop(0)}")
            gc.freeze()
            continue
        if isinstance(order, list):
            cold += [f"steps.{step}" for step in order]
            continue
        start = time.monotonic()
        succeeded = _perform(order)
        if time.monotonic() - start > _LONG_JOB_SECONDS:
            _release_memory()
        answers.write(b"1" if succeeded else b"0")


def run_alone(snakemake: Any) -> None:
    """For the object that Snakemake hands to a script."""
    _tune()
    language = snakemake.config.get("language", "en")
    order = Order.of(snakemake.input, snakemake.output, snakemake.log, snakemake.params, language)
    try:
        succeeded = _perform(order)
    except KeyboardInterrupt:
        sys.exit(130)
    gc.freeze()  # Spares the search for garbage at exit.
    sys.exit(0 if succeeded else 1)


def _listen(questions: BinaryIO, orders: "SimpleQueue[Order | list[str]]") -> None:
    """The pipe closes when Snakemake ends, even by `kill -9`, and the worker must end with it."""
    try:
        while True:
            orders.put(pickle.load(questions))
    finally:
        os._exit(0)


def _tune() -> None:
    os.environ.setdefault("RAYON_NUM_THREADS", "1")  # the typesetter's
    # Most objects come from imports and never become garbage, so searching them is wasted.
    gc.set_threshold(100_000)


def _perform(order: Order) -> bool:
    from lane_departure.engine.perform import perform  # slow, so not before the pipes are set up

    return perform(order)


def _release_memory() -> None:
    import pyarrow

    gc.collect()
    pyarrow.default_memory_pool().release_unused()
