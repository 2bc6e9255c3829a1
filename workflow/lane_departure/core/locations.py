"""Paths that the workflow cannot use, whether of a table, a log or the results."""

from pathlib import Path

from lane_departure.core.errors import InputError


def refuse_braces(path: Path | str) -> None:
    """Snakemake would take them for a wildcard."""
    if set(str(path)) & set("{}"):
        raise InputError("error.braces", path=str(path))


def refuse_generated(path: Path, generated: list[Path]) -> None:
    """A run may overwrite or remove what lies in the `generated` folders."""
    if any(path.resolve().is_relative_to(folder.resolve()) for folder in generated):
        raise InputError("error.input_in_results", path=str(path))
