"""Gives settings back the spelling that the user typed.

Snakemake and YAML both take `2024_10` for the number 202410, and `0501` for another.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

import yaml


def as_typed(
    config: Mapping[str, Any], files: Iterable[Path], pairs: Iterable[str]
) -> dict[str, Any]:
    """`files` are those of the settings, and `pairs` the `key=value` of the command line."""
    restored = dict(config)
    for path in files:
        restored = _respelt(restored, yaml.load(path.read_bytes(), yaml.CBaseLoader))
    for key, _, text in (pair.partition("=") for pair in pairs):
        is_plain = text not in ("", "null") and not text.startswith(("[", "{", "'", '"'))
        if is_plain and not isinstance(config.get(key), bool):
            restored[key] = text
        elif text == "null":
            restored[key] = None
    return restored


def _respelt(value: Any, spelt: Any) -> Any:
    if isinstance(value, dict) and isinstance(spelt, dict):
        return {key: _respelt(item, spelt.get(key)) for key, item in value.items()}
    if isinstance(value, list) and isinstance(spelt, list) and len(value) == len(spelt):
        return list(map(_respelt, value, spelt))
    is_changed = isinstance(value, date) or (type(value) in (int, float) and str(value) != spelt)
    with suppress(yaml.YAMLError):
        # Unless the value came from elsewhere, such as a later file.
        if is_changed and isinstance(spelt, str) and yaml.safe_load(spelt) == value:
            return spelt
    return value
