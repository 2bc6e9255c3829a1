"""Stores nested numbers, words and arrays as one NumPy archive, which can hold no code.

Each array is a member of the archive. One more member, the outline, holds everything else as JSON,
with a pointer in the place of each array. So `{"k": 3, "mean": np.zeros(2)}` has the outline
`{"k": 3, "mean": {"$array": ["array_0"]}}`.
"""

import io
import json
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

Numbers: TypeAlias = dict[str, Any]
"""What JSON can hold, with arrays of numbers among it."""

_OUTLINE = "outline"


def write_numbers(numbers: Numbers, path: Path) -> None:
    """Write `numbers` to the `.npz` file at `path`."""
    arrays: dict[str, Any] = {}

    def set_aside(value: Any) -> Any:
        """Return what JSON holds for a NumPy value: a plain number, or a pointer to the array."""
        if isinstance(value, np.generic):
            return value.item()
        member = f"array_{len(arrays)}"
        arrays[member] = value
        return {"$array": [member]}

    outline = json.dumps(numbers, default=set_aside)
    arrays[_OUTLINE] = np.frombuffer(outline.encode(), dtype=np.uint8)
    np.savez(path, allow_pickle=False, **arrays)


def read_numbers(content: bytes) -> Numbers:
    """Return what `write_numbers` was given, from its file's `content`. Tuples become lists."""
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:

        def follow_pointer(entry: dict[str, Any]) -> Any:
            """Return the array that a JSON object points to, or else the object itself."""
            pointer = entry.get("$array")
            return archive[pointer[0]] if isinstance(pointer, list) else entry

        numbers: Numbers = json.loads(archive[_OUTLINE].tobytes(), object_hook=follow_pointer)
    return numbers
