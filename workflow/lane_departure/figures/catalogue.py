"""Finds the figures. To add one, write its drawer under `@declared`, and give it a caption."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

Drawer = TypeVar("Drawer")


@dataclass(frozen=True)
class Entry:
    name: str
    """Of its drawer, its files and its caption `caption.NAME`."""
    module: str
    step: str
    """The target that asks for it."""
    tables: list[str]
    logs_only: bool = False
    kinds_only: bool = False
    """Whether it is drawn only if several values of the label are positive."""

    @property
    def sources(self) -> list[str]:
        """With the table that says what the data is. A figure of logs may need no training."""
        return ["log_summary" if self.logs_only else "dataset", *self.tables]

    @property
    def in_paper(self) -> bool:
        return re.match(r"fig\d_", self.name) is not None


def declared(
    step: str, tables: list[str], logs_only: bool = False, kinds_only: bool = False
) -> Callable[[Drawer], Drawer]:
    """Marks a function of the tables and the words as a figure. The arguments must be literals."""
    return lambda drawer: drawer


@cache
def all_figures() -> list[Entry]:
    """Read from the source, so that planning a run need not import matplotlib."""
    return [
        Entry(
            function.name,
            f"figures.{path.stem}",
            *map(ast.literal_eval, mark.args),
            **{str(option.arg): ast.literal_eval(option.value) for option in mark.keywords},
        )
        for path in sorted(Path(__file__).parent.glob("*.py"))
        for function in ast.parse(path.read_bytes()).body
        if isinstance(function, ast.FunctionDef)
        for mark in function.decorator_list
        if isinstance(mark, ast.Call) and ast.unparse(mark.func) == declared.__name__
    ]


def paper_figures() -> list[Entry]:
    return [entry for entry in all_figures() if entry.in_paper]
