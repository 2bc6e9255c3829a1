"""The blocks of an outline, which every format renders, and how numbers are written."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import nan
from pathlib import Path
from typing import Any, Self, TypeAlias
from unicodedata import east_asian_width

import pandas as pd

from lane_departure.core.estimates import Estimate
from lane_departure.core.presentation import Presentation
from lane_departure.core.wording.words import Words, capitalised, caption_of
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


def column_shares(table: Block) -> list[float]:
    """The room that each column needs in letters, a Chinese one as two.

    A header may wrap, but is bold; intervals are small.
    """
    shares = []
    for header, *cells in zip(table["header"], *table["rows"], strict=True):
        texts = [(header, 0.6), *((word, 1.15) for word in header.split())]
        for cell in cells:
            texts += zip(cell.split("\n"), (1, 0.7), strict=False)
        shares.append(min(max(text_width(text) * size for text, size in texts), 50) + 3)
    return shares


def text_width(text: str) -> int:
    return sum(1 + (east_asian_width(character) in "WF") for character in text)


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

    def heading(
        self, key: str, level: int = 1, new_page: bool = False, numbered: bool = True
    ) -> Block:
        """The paper's report takes its numbers from the paper, as part of its titles."""
        counts = self._counts
        parts = []
        if numbered and not self.by_paper:
            counts["section"] += level == 1
            counts["subsection"] = counts["subsection"] + 1 if level == 2 else 0
            section = chr(64 + counts["section"]) if counts["appendix"] else str(counts["section"])
            parts = [section, str(counts["subsection"])][:level]
        title = self.words(key)
        number = ".".join(parts)
        text = f"{number}\u2002{title}" if number else title
        place = {"level": level, "new_page": new_page, "number": number}
        return {"kind": "heading", "text": text, "title": title, **place}

    def begin_appendix(self) -> Block:
        """Its sections are lettered."""
        self._counts["section"] = 0
        self._counts["appendix"] = 1
        return self.heading("heading.appendix", new_page=True, numbered=False) | {"appendix": True}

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

    def references(self, entries: Iterable[str]) -> Block:
        return {"kind": "references", "entries": list(entries)}

    def figure(self, name: str, *remarks: str, numbered: bool = True) -> Block:
        """That of the abstract has no number, so that Figures 1 to 8 of a table are the paper's."""
        self.placed.add(name)
        caption = self.words.sentences(caption_of(name, self.words, self.by_paper), *remarks)
        block = {"kind": "figure", "name": name, "caption": caption}
        if not numbered:
            return block | {"label": self.words("report.at_a_glance"), "mark": ""}
        return block | self._numbered("figure")

    def table(
        self,
        caption: str,
        source: str,
        header: Sequence[str],
        rows: Iterable[Sequence[object]],
        text_columns: int = 1,
        limit: int = MAX_TABLE_ROWS,
        name: str = "",
    ) -> Block:
        """`source` names the tables on disk. The first `text_columns` are aligned left.

        The `name` is for its LaTeX file, and by default that of its first source.
        """
        self._counts[key := f"table {name or source.split()[0]}"] += 1
        cells = [[str(cell) for cell in row] for row in rows]
        if len(cells) > limit:
            cut = self.words("report.first_rows", shown=limit, count=len(cells))
            caption = self.words.sentences(caption, cut)
        return {
            "kind": "table",
            "name": key[6:] + (f"_{self._counts[key]}" if self._counts[key] > 1 else ""),
            "caption": caption,
            "sources": [f"tables/{name}.csv" for name in source.split()],
            "header": list(header),
            "rows": cells[:limit],
            "text_columns": text_columns,
            **self._numbered("table"),
        }

    def columns(self, *keys: str) -> list[str]:
        """Column titles: `column.KEY`, or the entry itself for a key with a dot."""
        return [capitalised(self.words(key if "." in key else f"column.{key}")) for key in keys]

    def parameters(self, described: str) -> str:
        """Such as `depth = 3`, in the report's language."""
        known = self.words.under("parameter")
        return re.sub(r"[a-z_]+", lambda word: known.get(word[0], word[0]), described)

    def _numbered(self, kind: str) -> Block:
        self._counts[kind] += 1
        mark = str(self._counts[kind])
        return {"label": self.words(f"report.{kind}", number=mark), "mark": mark}
