"""Runs one job's step: in a warm worker, or in a process of its own under conda or on a cluster."""

import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from lane_departure.core.checksums import checksum
from lane_departure.core.errors import InputError, plain_os_errors
from lane_departure.core.progress import PROGRESS
from lane_departure.core.wording.catalogue import Words
from lane_departure.engine.orders import NOTICE, REFUSAL, Order
from lane_departure.engine.receipts import names_within, receipt_for, write_receipts
from lane_departure.steps.job import Job


def perform(order: Order) -> bool:
    """Whether the job succeeded. A fault in the input is told through its log."""
    words = Words(order.language)
    job = Job(order.results, order.inputs, order.outputs, order.named, order.values, words)
    names = names_within(order.results, [*order.outputs, order.log])
    receipt = receipt_for(order.results, order.values, order.inputs)
    try:
        with plain_os_errors(), _logging_to(order.log):
            write_receipts(order.results, names, receipt, finished=False)
            job.write(import_module(f"lane_departure.steps.{job['step']}").run(job))
            _require_unchanged(order)
            write_receipts(order.results, names, receipt, finished=True)
    except InputError as error:
        order.tell(REFUSAL, [words.explain(error)])
        return False
    except Exception:
        traceback.print_exc()
        logging.basicConfig(filename=order.log, encoding="utf-8", force=True)
        logging.exception("The job failed.")
        return False
    order.tell(NOTICE, job.notices)
    return True


def _require_unchanged(order: Order) -> None:
    """Or the results would be recorded under the checksum of other data."""
    for path, planned in order.values.get("checksums", {}).items():
        if not Path(path).is_file() or checksum(Path(path)) != planned:
            raise InputError("error.changed_meanwhile", path=path)


@contextmanager
def _logging_to(log: Path) -> Iterator[None]:
    """Libraries' warnings go to the job's log, and the progress of long loops to the terminal."""
    logging.basicConfig(filename=log, filemode="w", encoding="utf-8", force=True)
    logging.captureWarnings(True)
    terminal = logging.StreamHandler(sys.stderr)
    terminal.setFormatter(logging.Formatter(f"    {log.stem.replace('%', '%%')}: %(message)s"))
    PROGRESS.handlers, PROGRESS.level = [terminal], logging.INFO
    try:
        yield
    finally:
        logging.basicConfig(handlers=[logging.NullHandler()], force=True)  # closes the file
