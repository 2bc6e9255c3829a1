"""Says how large a file may be. Each limit is checked before the memory is spent."""

from pathlib import Path

from lane_departure.core.errors import InputError

LIMITS = {
    "bytes": 2 * 1024**3,
    "rows": 20_000_000,
    "columns": 5_000,
    "cells": 300_000_000,
    "line_bytes": 4 * 1024**2,
}


def check_limits(path: Path, **amounts: int) -> None:
    """Raise `InputError` if any of the `amounts` of the file `path` is above its limit."""
    for name, amount in amounts.items():
        if amount > LIMITS[name]:
            raise InputError(f"error.too_many.{name}", file=path.name, limit=LIMITS[name])
