"""Tells a recording's format from its first bytes, whatever its name, and gzipped or not."""

import gzip
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lane_departure.core.errors import InputError
from lane_departure.inputs.text_files import open_bytes

_HEAD_BYTES = 200_000
_LONGEST_REASON_CHARACTERS = 300
_START_OF_TEXT = rb"(\xef\xbb\xbf)?\s*"  # A byte order mark and blank space may come first.
# Each format begins with its pattern.
_SIGNATURES = {
    "MDF": rb"MDF {5}|UnFinMF ",
    "BLF": rb"LOGG",
    "ASC": _START_OF_TEXT + rb"(?i:((date |//).*\s+){0,20}base +(hex|dec))",
    "TRC": _START_OF_TEXT + rb"(;\$FILEVERSION=(?!1\.2)|(;(?!\$).*\s+)+\d+\) +[\d.]+ )",
    "candump": _START_OF_TEXT + rb"\(\d+\.\d+\) +\S+ +[0-9A-Fa-f]+#",
    "CSV": _START_OF_TEXT + rb"timestamp,arbitration_id,extended,remote,error,dlc,data\s",
    "SQLite": rb"(?s)SQLite format 3\0.*arbitration_id",
}
_DECOMPRESSING_MODULES = ("isal", "deflate", "lz4", "zstd")  # asammdf uses these.


def read_first_bytes(path: Path) -> bytes:
    """Return the first bytes of the file at `path`, unpacked if it is gzipped.

    Of a faulty file, return as much as can be read. Whatever reads the rest says what is wrong.
    """
    head = b""
    with suppress(OSError, EOFError, zlib.error), open_bytes(path) as stream:
        while len(head) < _HEAD_BYTES:
            piece = stream.read1(_HEAD_BYTES - len(head))
            if not piece:
                break
            head += piece
    return head


def recorder_format(head: bytes) -> str | None:
    """Return the format of a file that begins with the bytes `head`, or None for a table.

    All formats but MDF hold CAN frames alone.
    """
    for name, signature in _SIGNATURES.items():
        if re.match(signature, head):
            return name
    return None


def unpacked(path: Path, folder: Path) -> Path:
    """Return the `path` itself or, if its file is gzipped, an unpacked copy in the `folder`."""
    with open_bytes(path) as source:
        if not isinstance(source, gzip.GzipFile):
            return path
        copy = folder / path.stem
        with copy.open("wb") as target:
            shutil.copyfileobj(source, target)
    return copy


def damaged(path: Path, kind: str) -> InputError:
    """Return the error for a file at `path`, in the format `kind`, that is cut short or damaged."""
    return InputError("drives.error.damaged", file=path.name, kind=kind)


@contextmanager
def library_faults(path: Path, kind: str) -> Iterator[None]:
    """Raise `InputError` if a library fails on the file at `path`, whose format is `kind`.

    The file is called damaged only if it fails a checksum or ends too soon. Otherwise it may be
    sound, and the message gives the library's reason.
    """
    try:
        yield
    except ImportError as error:
        raise InputError("drives.error.needs_extra", file=path.name, kind=kind) from error
    except (zlib.error, gzip.BadGzipFile, EOFError) as error:
        raise damaged(path, kind) from error
    except (InputError, OSError, MemoryError):
        raise
    except Exception as error:
        if type(error).__module__.startswith(_DECOMPRESSING_MODULES):
            raise damaged(path, kind) from error
        reason = f"{type(error).__name__}: {error}"[:_LONGEST_REASON_CHARACTERS]
        raise InputError("drives.error.unread", file=path.name, kind=kind, reason=reason) from error
