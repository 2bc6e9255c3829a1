"""Writes the reference of the settings, and that of the tables, from their declarations.

Run `python -m lane_departure.reference` in the checkout after changing either.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from lane_departure.core.contracts import CONTRACTS
from lane_departure.core.schema import TableSettings
from lane_departure.logs.settings import DriveSettings
from lane_departure.modelling.models import MODELS
from lane_departure.settings import RunSettings, nested_settings

MARK = "<!-- Written by lane_departure.reference from here on. -->"
_SECTIONS: dict[str, type[BaseModel]] = {
    "The run": RunSettings,
    "The table": TableSettings,
    "Drive logs": DriveSettings,
}


def _rows(model: type[BaseModel], prefix: str, seen: dict[type[BaseModel], str]) -> Iterator[str]:
    for name, field in model.model_fields.items():
        inner, key = nested_settings(field.annotation), prefix + name
        plain = not (inner or field.is_required() or field.default is None)
        default = f"`{json.dumps(field.default).strip(chr(34))}`" if plain else ""
        same = f" Keys as in `{seen[inner]}`." if inner in seen else ""
        yield f"| `{key}` | {field.description}{same} | {default} |"
        if inner and inner not in seen:
            seen[inner] = key
            yield from _rows(inner, f"{key}.", seen)


def _settings() -> Iterator[str]:
    seen: dict[type[BaseModel], str] = {}
    for title, model in _SECTIONS.items():
        yield from ("", f"## {title}", "", "| Key | Meaning | Default |", "|---|---|---|")
        yield from _rows(model, "", seen)
    yield from ("", "## Default grids", "", "| Model | Values tried |", "|---|---|")
    for name, entry in MODELS.items():
        values = "; ".join(f"`{key}`: {list(each)}" for key, each in entry.grid.items())
        yield f"| `{name}` | {values} |"


def _tables() -> Iterator[str]:
    yield from ("", "| Table | Holds | Columns |", "|---|---|---|")
    for name, contract in CONTRACTS.items():
        columns = ", ".join(f"`{column}`" for column in contract.columns.split())
        yield f"| `{name}` | {contract.holds} | {columns} |"


PAGES = {"config/README.md": _settings, "docs/tables.md": _tables}


def with_reference(name: str, page: str) -> str:
    return "\n".join([page.partition(MARK)[0] + MARK, *PAGES[name](), ""])


if __name__ == "__main__":
    for name in PAGES:
        Path(name).write_bytes(with_reference(name, Path(name).read_text("utf-8")).encode())
