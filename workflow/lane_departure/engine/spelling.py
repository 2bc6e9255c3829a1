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
    """Return the settings, with the typed text wherever parsing has changed a value's spelling.

    Args:
        config: The settings, as Snakemake or YAML has parsed them.
        files: The settings files that they were read from.
        pairs: The `key=value` arguments of the command line, which override the files.
    """
    restored = dict(config)
    for path in files:
        # This loader leaves every value as the text that was typed.
        typed = yaml.load(path.read_bytes(), yaml.CBaseLoader)
        restored = _restore_spelling(restored, typed)
    for pair in pairs:
        key, _, text = pair.partition("=")
        is_bare_text = text != "" and not text.startswith(("[", "{", "'", '"'))
        if text == "null":
            restored[key] = None
        elif is_bare_text and not isinstance(config.get(key), bool):
            restored[key] = text
    return restored


def _restore_spelling(value: Any, typed: Any) -> Any:
    """Return `value` with the `typed` text for each date, and each number that prints otherwise.

    Both may be dicts or lists, which are gone through side by side.
    """
    if isinstance(value, dict) and isinstance(typed, dict):
        return {key: _restore_spelling(item, typed.get(key)) for key, item in value.items()}
    if isinstance(value, list) and isinstance(typed, list) and len(value) == len(typed):
        return [_restore_spelling(item, text) for item, text in zip(value, typed, strict=True)]
    is_number = type(value) in (int, float)  # `isinstance` would count a bool too.
    is_changed = isinstance(value, date) or (is_number and str(value) != typed)
    with suppress(yaml.YAMLError):
        # If the text does not give the value, that came from elsewhere, such as a later file.
        if is_changed and isinstance(typed, str) and yaml.safe_load(typed) == value:
            return typed
    return value
