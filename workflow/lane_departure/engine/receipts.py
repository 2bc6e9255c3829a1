"""For each generated file, a record of what it was made from and which bytes it was given."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from lane_departure.core.checksums import checksum
from lane_departure.core.presentation import Presentation

FOLDER = "work/receipts"
# These change how a result is shown, and none of its numbers.
_OF_STYLE = {*Presentation.model_fields, "style_checksum", "settings", "own_names", "figures"}


@dataclass(frozen=True)
class Receipt:
    values: str
    """A hash of the job's settings and of the checksums of the user's files."""
    inputs: list[str]
    """The generated files that it was made from."""
    sha256: str | None = None
    """None while the job has not finished, and for files that are of no use to the user."""
    style: str = ""
    step: str = ""
    wildcards: dict[str, str] = field(default_factory=dict)


def hashes(values: dict[str, Any]) -> tuple[str, str]:
    """Of the values that decide a job's numbers, and of those that decide its style."""

    def digest(keys: set[str]) -> str:
        text = json.dumps({key: values[key] for key in keys}, sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    return digest(values.keys() - _OF_STYLE - {"code"}), digest(values.keys() & _OF_STYLE)


def names_within(results: Path, paths: list[Path]) -> list[str]:
    return sorted(p.relative_to(results).as_posix() for p in paths if p.is_relative_to(results))


def receipt_name(name: str) -> str:
    return f"{FOLDER}/{name}.json"


def is_scratch(name: str) -> bool:
    return name.startswith(("work/", "logs/", "paper/work/"))


def write_receipts(results: Path, names: list[str], receipt: Receipt, finished: bool) -> None:
    for name in names:
        if not (finished and is_scratch(name)):
            sha256 = checksum(results / name) if finished else None
            write_json(results / receipt_name(name), asdict(receipt) | {"sha256": sha256})


def read_receipts(results: Path) -> dict[str, Receipt]:
    """A file that is no receipt is passed over. Its result then counts as the user's own."""
    receipts = {}
    for path in (results / FOLDER).rglob("*.json"):
        with suppress(ValueError, TypeError, AttributeError, OSError):
            stored = json.loads(path.read_bytes())
            known = {key: stored[key] for key in stored.keys() & Receipt.__dataclass_fields__}
            name = path.relative_to(results / FOLDER).with_suffix("").as_posix()
            receipts[name] = Receipt(**known)
    return receipts


def write_json(path: Path, content: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")  # A kill in mid-write must not leave half a file.
    draft.write_text(json.dumps(content, sort_keys=True), encoding="utf-8")
    draft.replace(path)
