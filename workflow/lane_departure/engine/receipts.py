"""For each generated file, a record of what it was made from and which bytes it was given."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from lane_departure.core.checksums import checksum

FOLDER = "work/receipts"


@dataclass(frozen=True)
class Receipt:
    values: str
    """A hash of the job's settings and of the checksums of the user's files."""
    code: str
    inputs: list[str]
    """The generated files that it was made from."""
    sha256: str | None = None
    """None while the job has not finished, and for files that are of no use to the user."""


def receipt_for(results: Path, values: dict[str, Any], inputs: list[Path]) -> Receipt:
    plain = json.dumps({key: values[key] for key in values.keys() - {"code"}}, sort_keys=True)
    digest = hashlib.sha256(plain.encode()).hexdigest()[:16]
    return Receipt(digest, values["code"], names_within(results, inputs))


def names_within(results: Path, paths: list[Path]) -> list[str]:
    return sorted(p.relative_to(results).as_posix() for p in paths if p.is_relative_to(results))


def receipt_name(name: str) -> str:
    return f"{FOLDER}/{name}.json"


def is_scratch(name: str) -> bool:
    return name.startswith(("work/", "logs/", "paper/work/"))


def write_receipts(results: Path, names: list[str], receipt: Receipt, finished: bool) -> None:
    for name in names:
        sha256 = checksum(results / name) if finished and not is_scratch(name) else None
        write_json(results / receipt_name(name), asdict(receipt) | {"sha256": sha256})


def read_receipts(results: Path) -> dict[str, Receipt]:
    folder = results / FOLDER
    return {
        path.relative_to(folder).with_suffix("").as_posix(): Receipt(
            **json.loads(path.read_bytes())
        )
        for path in folder.rglob("*.json")
    }


def write_json(path: Path, content: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")  # A kill in mid-write must not leave half a file.
    draft.write_text(json.dumps(content, sort_keys=True), encoding="utf-8")
    draft.replace(path)
