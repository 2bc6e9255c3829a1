"""Progress of loops that turn out to be long."""

import logging
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
PROGRESS = logging.getLogger(__name__)
_QUIET_SECONDS = 15


def progress(items: Iterable[Item]) -> Iterator[Item]:
    """Yield the `items`, and log how many are done whenever 15 s have passed without a message.

    It draws no bar, because jobs run side by side. In a run, the count goes to the job's log, from
    where the run's one bar takes it.
    """
    all_items = list(items)
    last_message_time = time.monotonic()
    for done, item in enumerate(all_items, start=1):
        yield item
        if time.monotonic() - last_message_time > _QUIET_SECONDS:
            PROGRESS.info("%d/%d", done, len(all_items))
            last_message_time = time.monotonic()
