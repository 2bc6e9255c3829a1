"""Writes the tables of config/README.md from the settings and the models.

Run `python -m lane_departure.reference config/README.md` after changing either.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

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


def with_reference(page: str) -> str:
    lines = [page.partition(MARK)[0] + MARK]
    seen: dict[type[BaseModel], str] = {}
    for title, model in _SECTIONS.items():
        lines += ["", f"## {title}", "", "| Key | Meaning | Default |", "|---|---|---|"]
        lines += _rows(model, "", seen)
    lines += ["", "## Default grids", "", "| Model | Values tried |", "|---|---|"]
    for name, entry in MODELS.items():
        values = "; ".join(f"`{key}`: {list(each)}" for key, each in entry.grid.items())
        lines.append(f"| `{name}` | {values} |")
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_bytes(with_reference(path.read_text(encoding="utf-8")).encode())
