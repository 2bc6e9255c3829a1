"""Reads the joblib files of older studies as data, and imports and calls nothing that they name.

Every class or function in the file becomes a `Lifeless` class of the same name, which only notes
what it is given. Arrays and NumPy's numbers are made here, from their bytes.
"""

import io
import math
import pickle
from typing import Any

import numpy as np


class Lifeless:
    """Its attributes are the object's own. `arguments` and `state` hold whatever else it got."""

    arguments: tuple[Any, ...] = ()
    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state
        if isinstance(state, dict):
            vars(self).update(state)


class _InlineArray(Lifeless):
    """joblib writes an array's bytes straight after the object that describes it."""

    stream: io.BytesIO

    def __setstate__(self, state: Any) -> None:
        self.state = _read_array(self.stream, state)


class _Unpickler(pickle.Unpickler):
    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self._stream = stream

    def find_class(self, module: str, name: str) -> Any:
        if name == "NumpyArrayWrapper":
            return type(name, (_InlineArray,), {"stream": self._stream})
        return type(name, (Lifeless,), {})


def read_pickle(content: bytes) -> Any:
    """Returns what the file holds, as `Lifeless` objects, arrays and plain values."""
    return _with_arrays(_Unpickler(io.BytesIO(content)).load(), seen=set())


def _read_array(stream: io.BytesIO, described: dict[str, Any]) -> Any:
    dtype = _dtype(described["dtype"])
    if dtype.hasobject:  # A pickle of its own follows. No score depends on such an array.
        return _Unpickler(stream).load()
    if described.get("numpy_array_alignment_bytes"):
        padding = stream.read(1)[0]
        stream.read(padding)
    content = stream.read(math.prod(described["shape"]) * dtype.itemsize)
    array = np.frombuffer(content, dtype).copy()
    return array.reshape(described["shape"], order=described["order"])


def _dtype(described: Lifeless) -> np.dtype[Any]:
    _, byte_order, _, names, fields, size, *_ = described.state
    if names is None:
        plain: np.dtype[Any] = np.dtype(byte_order + described.arguments[0])
        return plain
    formats = [_dtype(fields[name][0]) for name in names]
    offsets = [fields[name][1] for name in names]
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size})


def _with_arrays(value: Any, seen: set[int]) -> Any:
    """Puts arrays and numbers in the place of their lifeless forms, however deep they lie."""
    if isinstance(value, dict):
        return {key: _with_arrays(item, seen) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_arrays(item, seen) for item in value]
    if isinstance(value, _InlineArray):
        return value.state
    if not isinstance(value, Lifeless) or id(value) in seen or type(value).__name__ == "dtype":
        return value
    if type(value).__name__ == "scalar":
        dtype, content = value.arguments
        return np.frombuffer(content, _dtype(dtype))[0]
    seen.add(id(value))
    vars(value).update(_with_arrays(vars(value), seen))
    return value
