"""Reads the joblib files of older studies as data, and imports and calls nothing that they name.

Every class or function in the file becomes a `Placeholder` class of the same name, which only notes
what it is given. Arrays and NumPy's numbers are made here, from their bytes.
"""

import io
import math
import pickle
from typing import Any

import numpy as np


class Placeholder:
    """A pickled object's data, without any of its code. It has the object's own attributes."""

    arguments: tuple[Any, ...] = ()
    """What the object's class, or the function that makes it, would have been called with."""
    state: Any = None
    """What the object's `__setstate__` would have been given."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state
        if isinstance(state, dict):
            vars(self).update(state)


class _InlineArray(Placeholder):
    """The placeholder for joblib's description of an array. Its `state` is the array itself.

    joblib writes an array's bytes straight after the description, so they must be read right then.
    """

    stream: io.BytesIO

    def __setstate__(self, state: Any) -> None:
        self.state = _read_array(self.stream, state)


class _Unpickler(pickle.Unpickler):
    """An unpickler that makes a placeholder class wherever the usual one would import a name."""

    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self._stream = stream

    def find_class(self, module: str, name: str) -> Any:
        # `type(name, bases, attributes)` makes a new class.
        if name == "NumpyArrayWrapper":
            return type(name, (_InlineArray,), {"stream": self._stream})
        return type(name, (Placeholder,), {})


def read_pickle(content: bytes) -> Any:
    """Return what a joblib file's `content` holds, as placeholders, arrays and plain values."""
    loaded = _Unpickler(io.BytesIO(content)).load()
    return _with_arrays(loaded, visited=set())


def _read_array(stream: io.BytesIO, description: dict[str, Any]) -> Any:
    """Return the array whose bytes come next in `stream`, given joblib's `description` of it."""
    dtype = _dtype(description["dtype"])
    if dtype.hasobject:  # A pickle of its own follows. No score depends on such an array.
        return _Unpickler(stream).load()
    if description.get("numpy_array_alignment_bytes"):
        padding_bytes = stream.read(1)[0]
        stream.read(padding_bytes)
    content = stream.read(math.prod(description["shape"]) * dtype.itemsize)
    array = np.frombuffer(content, dtype).copy()
    return array.reshape(description["shape"], order=description["order"])


def _dtype(placeholder: Placeholder) -> np.dtype[Any]:
    """Return the NumPy dtype that a placeholder stands for."""
    _version, byte_order, _subarray, names, fields, item_size, *_ = placeholder.state
    if names is None:
        type_code = placeholder.arguments[0]  # such as "f8"
        plain: np.dtype[Any] = np.dtype(byte_order + type_code)
        return plain
    # It has named fields, as the nodes of a tree do.
    formats = []
    offsets = []
    for name in names:
        field_dtype, offset, *_ = fields[name]
        formats.append(_dtype(field_dtype))
        offsets.append(offset)
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": item_size})


def _with_arrays(value: Any, visited: set[int]) -> Any:
    """Return `value` with arrays and numbers in the place of their placeholders, at any depth.

    Any other placeholder is changed in place. `visited` has the ids of those that have been
    reached already, because objects may refer to each other in a circle.
    """
    if isinstance(value, dict):
        return {key: _with_arrays(item, visited) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_arrays(item, visited) for item in value]
    if isinstance(value, _InlineArray):
        return value.state
    if not isinstance(value, Placeholder) or id(value) in visited:
        return value
    class_name = type(value).__name__
    if class_name == "dtype":
        return value
    if class_name == "scalar":  # NumPy pickles a single number as a call of this function.
        dtype, content = value.arguments
        return np.frombuffer(content, _dtype(dtype))[0]
    visited.add(id(value))
    attributes = vars(value)
    attributes.update(_with_arrays(attributes, visited))
    return value
