"""Progress of loops that turn out to be long."""

import logging
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
PROGRESS = logging.getLogger(__name__)
_QUIET_SECONDS = 15


def progress(items: Iterable[Item]) -> Iterator[Item]:
    """Whole lines and no bar, because jobs that run side by side share the terminal."""
    work = list(items)
    said = time.monotonic()
    for done, item in enumerate(work, start=1):
        yield item
        if time.monotonic() - said > _QUIET_SECONDS:
            PROGRESS.info("%d/%d", done, len(work))
            said = time.monotonic()
