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

_LONG_AGO = 1_000_000_000


def signal_of(published: Path) -> Path:
    digest = hashlib.sha256(os.fsencode(published.absolute())).hexdigest()
    return Path(".snakemake", "published", digest[:16]).absolute()


def set_signal(published: Path, is_in_place: bool) -> None:
    signal = signal_of(published)
    signal.parent.mkdir(parents=True, exist_ok=True)
    if is_in_place or not published.exists():
        signal.touch()
        moment = float(_LONG_AGO)
    else:
        signal.write_text(secrets.token_hex())  # Snakemake ignores a new date on the same bytes.
        moment = max(time.time(), published.stat().st_mtime) + 10
    os.utime(signal, (moment, moment))
