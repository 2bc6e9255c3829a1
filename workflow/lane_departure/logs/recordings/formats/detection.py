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
_TEXT = rb"(\xef\xbb\xbf)?\s*"
_SIGNATURES = {
    "MDF": rb"MDF {5}|UnFinMF ",
    "BLF": rb"LOGG",
    "ASC": _TEXT + rb"(?i:((date |//).*\s+){0,20}base +(hex|dec))",
    "TRC": _TEXT + rb"(;\$FILEVERSION=(?!1\.2)|(;(?!\$).*\s+)+\d+\) +[\d.]+ )",
    "candump": _TEXT + rb"\(\d+\.\d+\) +\S+ +[0-9A-Fa-f]+#",
    "CSV": _TEXT + rb"timestamp,arbitration_id,extended,remote,error,dlc,data\s",
    "SQLite": rb"(?s)SQLite format 3\0.*arbitration_id",
}


def beginning(path: Path) -> bytes:
    """As much as can be read. Whatever reads the rest says what is wrong with it."""
    head = b""
    with suppress(OSError, EOFError, zlib.error), open_bytes(path) as stream:
        while len(head) < _HEAD_BYTES and (piece := stream.read1(_HEAD_BYTES - len(head))):
            head += piece
    return head


def recorder_format(head: bytes) -> str | None:
    """None for a table. All but MDF hold CAN frames alone."""
    return next((name for name, start in _SIGNATURES.items() if re.match(start, head)), None)


def unpacked(path: Path, folder: Path) -> Path:
    """The file itself or, if it is gzipped, its content as a file in the folder."""
    with open_bytes(path) as source:
        if not isinstance(source, gzip.GzipFile):
            return path
        with (plain := folder / path.stem).open("wb") as target:
            shutil.copyfileobj(source, target)
    return plain


def damaged(path: Path, kind: str) -> InputError:
    return InputError("drives.error.damaged", file=path.name, kind=kind)


@contextmanager
def library_faults(path: Path, kind: str) -> Iterator[None]:
    """A file is damaged if it fails a checksum or ends too soon. Else the library has its say."""
    try:
        yield
    except ImportError as error:
        raise InputError("drives.error.needs_extra", file=path.name, kind=kind) from error
    except (zlib.error, gzip.BadGzipFile, EOFError) as error:
        raise damaged(path, kind) from error
    except (InputError, OSError, MemoryError):
        raise
    except Exception as error:
        if re.match(r"isal|deflate|lz4|zstd", type(error).__module__):  # asammdf's unpackers
            raise damaged(path, kind) from error
        reason = f"{type(error).__name__}: {error}"[:300]
        raise InputError("drives.error.unread", file=path.name, kind=kind, reason=reason) from error
