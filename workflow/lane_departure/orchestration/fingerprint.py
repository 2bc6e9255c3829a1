"""A hash of the code that a job runs, so that editing the library reruns just what uses it."""

import hashlib
import re
from functools import cache
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[1]
_IMPORT = re.compile(rb"^\s*from lane_departure\.([\w.]+) import", re.MULTILINE)
# Every script reads and writes through these.
_ALWAYS = ("storage", "rows")


@cache
def _content(path: Path) -> bytes:
    return path.read_bytes().replace(b"\r\n", b"\n")


def _module(name: str) -> Path:
    return LIBRARY / f"{name.replace('.', '/')}.py"


@cache
def code_hash(script: Path, also: tuple[str, ...] = ()) -> str:
    """`also` holds modules that are imported by name, and globs of data files."""
    files = {path for pattern in also if "/" in pattern for path in LIBRARY.glob(pattern)}
    waiting = [script, *(_module(name) for name in (*_ALWAYS, *also) if "/" not in name)]
    while waiting:
        path = waiting.pop()
        if path not in files and path.is_file():
            files.add(path)
            waiting += [_module(name.decode()) for name in _IMPORT.findall(_content(path))]
    return hashlib.sha256(b"".join(sorted(map(_content, files)))).hexdigest()[:16]
