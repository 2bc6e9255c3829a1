"""Progress on the terminal, for steps that turn out to be long."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
_QUIET_SECONDS = 10


def progress(items: Iterable[Item], step: str) -> Iterator[Item]:
    """Whole lines and no bar, because jobs that run side by side share the terminal."""
    work, said = list(items), time.monotonic()
    for done, item in enumerate(work, start=1):
        yield item
        if time.monotonic() - said > _QUIET_SECONDS:
            print(f"{step}: {done}/{len(work)}", file=sys.stderr, flush=True)
            said = time.monotonic()
