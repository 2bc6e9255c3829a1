"""Nested numbers, words and arrays as one NumPy archive, which can hold no code."""

import io
import json
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

Numbers: TypeAlias = dict[str, Any]
"""What JSON can hold, with arrays of numbers among it."""

_OUTLINE = "outline"


def write_numbers(numbers: Numbers, path: Path) -> None:
    """Writes each array as a member of the archive, and all else as JSON that points to them."""
    arrays: dict[str, Any] = {}

    def set_aside(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        member = f"array_{len(arrays)}"
        arrays[member] = value
        return {"$array": [member]}

    outline = json.dumps(numbers, default=set_aside)
    arrays[_OUTLINE] = np.frombuffer(outline.encode(), dtype=np.uint8)
    np.savez(path, allow_pickle=False, **arrays)


def read_numbers(content: bytes) -> Numbers:
    """Returns what `write_numbers` was given, with lists for its tuples."""
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:

        def fetch(entry: dict[str, Any]) -> Any:
            pointer = entry.get("$array")
            return archive[pointer[0]] if isinstance(pointer, list) else entry

        numbers: Numbers = json.loads(archive[_OUTLINE].tobytes(), object_hook=fetch)
    return numbers
