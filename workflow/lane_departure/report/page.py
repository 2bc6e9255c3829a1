"""The blocks of an outline, which every format renders, and how numbers are written."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import nan
from pathlib import Path
from typing import Any, Self, TypeAlias

import pandas as pd

from lane_departure.core.estimates import Estimate
from lane_departure.core.presentation import Presentation
from lane_departure.core.wording.catalogue import Words, capitalised, caption_of
from lane_departure.figures.naming import Named, words_for

Block: TypeAlias = dict[str, Any]
"""Plain data with a `kind`. Its text is never markup, so users' words stay words."""
TEMPLATES = Path(__file__).parent / "templates"
MAX_TABLE_ROWS = 20
NOTHING = "–"


def number(value: float, digits: int = 3) -> str:
    return NOTHING if pd.isna(value) else f"{round(value, digits) + 0:.{digits}f}".replace("-", "−")


def measured(value: float) -> str:
    """A value in the user's own units, whose size is unknown."""
    return NOTHING if pd.isna(value) else f"{value:.4g}".replace("-", "−")


def span(low: float, high: float, digits: int = 3) -> str:
    if pd.isna(low):
        return NOTHING
    return f"[{number(low, digits)},\u00a0{number(high, digits)}]"


def with_interval(value: float, low: float, high: float, digits: int = 3, gap: str = " ") -> str:
    return number(value, digits) + ("" if pd.isna(low) else gap + span(low, high, digits))


def share(value: float, low: float = nan, high: float = nan, gap: str = " ") -> str:
    ends = "" if pd.isna(low) else f"{gap}[{low:.0%},\u00a0{high:.0%}]"
    return NOTHING if pd.isna(value) else f"{value:.0%}{ends}"


def estimate(row: Any, name: str) -> Estimate:
    return Estimate(*(getattr(row, f"{name}{end}") for end in ("", "_low", "_high")))


@dataclass
class Page:
    tables: Mapping[str, pd.DataFrame]
    words: Words
    settings: dict[str, Any]
    placed: set[str] = field(default_factory=set)
    """The figures that the outline holds so far."""
    _records: dict[str, list[Any]] = field(default_factory=dict)
    _counts: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(
        cls,
        tables: Mapping[str, pd.DataFrame],
        presentation: Presentation,
        settings: dict[str, Any],
    ) -> Self:
        named = Named(tables, presentation.names)
        return cls(named, words_for(named, presentation), settings)

    @property
    def by_paper(self) -> bool:
        return bool(self.record("dataset").method == "paper")

    def records(self, table: str, **equal: object) -> list[Any]:
        """The rows of a table whose columns hold these values, as named tuples."""
        if table not in self._records:
            rows = self.tables[table].rename(columns={"count": "n"})
            self._records[table] = list(rows.itertuples(index=False))
        return [
            row
            for row in self._records[table]
            if all(getattr(row, column) == value for column, value in equal.items())
        ]

    def record(self, table: str, **equal: object) -> Any:
        return self.records(table, **equal)[0]

    def answers(self, question: str) -> dict[str, str]:
        """What the table `findings` says of each subject of a question."""
        return {row.subject: row.answer for row in self.records("findings", question=question)}

    def score(self, model: str, metric: str, part: str = "test", gap: str = " ") -> str:
        row = self.record("metrics", model=model, metric=metric, part=part)
        return with_interval(row.value, row.low, row.high, gap=gap)

    def heading(self, key: str, level: int = 1, new_page: bool = False) -> Block:
        return {"kind": "heading", "text": self.words(key), "level": level, "new_page": new_page}

    def paragraph(self, *sentences: str) -> Block:
        return {"kind": "paragraph", "text": self.words.sentences(*sentences)}

    def notice(self, *sentences: str) -> Block:
        return {"kind": "notice", "text": self.words.sentences(*sentences)}

    def link(self, text: str, file: str) -> Block:
        return {"kind": "link", "text": text, "file": file}

    def bullets(self, items: Iterable[str]) -> Block:
        return {"kind": "bullets", "entries": list(items)}

    def formula(self, *pieces: object) -> Block:
        return {"kind": "formula", "pieces": list(pieces)}

    def figure(self, name: str, mark: str = "") -> Block:
        """A `mark` stands in for its number, so that Figures 1 to 8 of a table are the paper's."""
        mark = name[3] if self.by_paper else "" if self.record("dataset").from_logs else mark
        self.placed.add(name)
        caption = caption_of(name, self.words, self.by_paper)
        return {"kind": "figure", "name": name, **self._numbered("figure", caption, mark)}

    def table(
        self,
        caption: str,
        source: str,
        header: Sequence[str],
        rows: Iterable[Sequence[object]],
        text_columns: int = 1,
        limit: int = MAX_TABLE_ROWS,
    ) -> Block:
        """`source` names the tables on disk. The first `text_columns` are aligned left."""
        cells = [[str(cell) for cell in row] for row in rows]
        if len(cells) > limit:
            cut = self.words("report.first_rows", shown=limit, count=len(cells))
            caption = self.words.sentences(caption, cut)
        return {
            "kind": "table",
            "sources": [f"tables/{name}.csv" for name in source.split()],
            "header": list(header),
            "rows": cells[:limit],
            "text_columns": text_columns,
            **self._numbered("table", caption),
        }

    def columns(self, *keys: str) -> list[str]:
        """Column titles: `column.KEY`, or the entry itself for a key with a dot."""
        return [capitalised(self.words(key if "." in key else f"column.{key}")) for key in keys]

    def _numbered(self, kind: str, caption: str, mark: str = "") -> Block:
        self._counts[kind] += not mark
        shown = mark or str(self._counts[kind])
        label = self.words(f"report.{kind}", number=shown)
        return {"label": label, "mark": shown, "fixed": bool(mark), "caption": caption}
