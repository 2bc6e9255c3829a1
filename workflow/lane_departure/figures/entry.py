"""How a figure is declared."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    name: str
    """Of its files, and of its caption `caption.NAME` in the wording catalogue."""
    step: str
    """The target that asks for it."""
    drawer: str
    """`module.function` within this package: it takes the tables and the words."""
    tables: tuple[str, ...]

    @property
    def module(self) -> str:
        return f"figures.{self.drawer.partition('.')[0]}"
