"""Finds `config/config.yaml`, and says plainly what is wrong with one that cannot be read."""

from pathlib import Path
from typing import Any

import yaml

from lane_departure.core.errors import InputError
from lane_departure.engine.spelling import as_typed
from lane_departure.engine.terminal import plain_errors

LOCAL_SETTINGS_FILE = Path("config/config.yaml")
"""The settings file of the working folder."""


def settings_file(root: Path) -> Path:
    """Return the settings file of the working folder, or else that of the Snakefile's, `root`.

    If the file cannot be read, the program ends here with one sentence, before Snakemake tries it.
    """
    with plain_errors("en"):
        read_settings_file(_find_file(root))
    return _find_file(root)


def stated_settings(root: Path) -> dict[str, Any]:
    """Return what the settings file says, spelt as typed. `root` is the Snakefile's folder."""
    path = _find_file(root)
    return as_typed(read_settings_file(path), files=[path], pairs=[])


def _find_file(root: Path) -> Path:
    return LOCAL_SETTINGS_FILE if LOCAL_SETTINGS_FILE.is_file() else root / LOCAL_SETTINGS_FILE


def read_settings_file(path: Path) -> dict[str, Any]:
    """Return the settings in the YAML file at `path`, not yet checked.

    Raises:
        InputError: The file is not UTF-8, or not valid YAML.
    """
    try:
        return yaml.safe_load(path.read_text("utf-8-sig")) or {}
    except UnicodeDecodeError:
        raise InputError("error.settings_encoding", path=str(path)) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        # Within double quotes, YAML takes the backslashes of a Windows path for escapes.
        fault = "backslash" if "double-quoted" in str(error.context) else "syntax"
        raise InputError(f"error.settings_{fault}", path=str(path), line=line) from None
