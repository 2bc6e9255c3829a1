"""Finds `config/config.yaml`, and says plainly what is wrong with one that cannot be read."""

from pathlib import Path
from typing import Any

import yaml

from lane_departure.core.errors import InputError
from lane_departure.engine.spelling import as_typed
from lane_departure.engine.terminal import plain_errors

OWN = Path("config/config.yaml")


def settings_file(root: Path) -> Path:
    """That of the working folder, or else the one beside the Snakefile."""
    with plain_errors("en"):
        read_settings_file(_path(root))
    return _path(root)


def stated_settings(root: Path) -> dict[str, Any]:
    """Returns what that file says, spelt as it was typed."""
    return as_typed(read_settings_file(_path(root)), [_path(root)], [])


def _path(root: Path) -> Path:
    return OWN if OWN.is_file() else root / OWN


def read_settings_file(path: Path) -> dict[str, Any]:
    try:
        return yaml.safe_load(path.read_text("utf-8-sig")) or {}
    except UnicodeDecodeError:
        raise InputError("error.settings_encoding", path=str(path)) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        key = "backslash" if "double-quoted" in str(error.context) else "syntax"
        raise InputError(f"error.settings_{key}", path=str(path), line=line) from None
