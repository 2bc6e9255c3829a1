"""Lets a command, or a rule of the user's, ask for a published file by its path.

Snakemake takes such a file for up to date as soon as it is there and newer than its inputs, even if
it was edited or belongs to other settings. So the rule that stands for it has one more input, a
signal. The signal is newer than the file unless that file is just what the build holds.
"""

import hashlib
import os
import secrets
import time
from pathlib import Path

_LONG_AGO = 1_000_000_000.0
"""A moment in 2001, in seconds since 1970. It is older than any published file."""
_NEWER_BY_SECONDS = 10
_SIGNAL_NAME_LENGTH = 16


def signal_of(published: Path) -> Path:
    """Return the path of the signal for the file at the path `published`."""
    digest = hashlib.sha256(os.fsencode(published.absolute())).hexdigest()
    return Path(".snakemake", "published", digest[:_SIGNAL_NAME_LENGTH]).absolute()


def set_signal(published: Path, is_in_place: bool) -> None:
    """Date a file's signal so that Snakemake publishes the file only if it has to.

    Args:
        published: The path at which users see the file.
        is_in_place: Whether the file there needs no publishing.
    """
    signal = signal_of(published)
    signal.parent.mkdir(parents=True, exist_ok=True)
    if is_in_place or not published.exists():  # Snakemake makes a missing file in any case.
        signal.touch()
        moment = _LONG_AGO
    else:
        signal.write_text(secrets.token_hex())  # Snakemake ignores a new date on the same bytes.
        moment = max(time.time(), published.stat().st_mtime) + _NEWER_BY_SECONDS
    os.utime(signal, (moment, moment))
