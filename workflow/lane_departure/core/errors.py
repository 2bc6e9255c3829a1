"""The one error that users are meant to see."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class InputError(Exception):
    """A fault in a file or setting. `key` names its sentence in the wording catalogue."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.values = values
        self.proposed: dict[str, Any] = {}

    def proposing(self, **settings: object) -> Self:
        """With the settings that would most likely mend it."""
        self.proposed = settings
        return self

    def __str__(self) -> str:
        from lane_departure.core.wording.words import Words  # which imports this module

        return Words("en").explain(self)


@contextmanager
def plain_os_errors() -> Iterator[None]:
    """A full disk, or a file that is locked, is the user's to mend."""
    try:
        yield
    except OSError as error:
        if error.errno in _DISK_FULL:
            raise InputError("error.disk_full") from error
        if isinstance(error, PermissionError) or error.errno == errno.EROFS:
            raise InputError("error.locked", path=error.filename) from error
        raise
