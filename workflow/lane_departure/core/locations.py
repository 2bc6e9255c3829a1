"""Paths that the workflow cannot use, whether of a table, a log or the results."""

from pathlib import Path

from lane_departure.core.errors import InputError


def refuse_braces(path: Path | str) -> None:
    """Raise `InputError` if `path` holds a brace, which Snakemake would take for a wildcard."""
    text = str(path)
    if "{" in text or "}" in text:
        raise InputError("error.braces", path=text)


def refuse_generated(path: Path, generated: list[Path]) -> None:
    """Raise `InputError` if the input at `path` lies in one of the `generated` folders.

    A run may overwrite or remove whatever lies there.
    """
    if any(path.resolve().is_relative_to(folder.resolve()) for folder in generated):
        raise InputError("error.input_in_results", path=str(path))
