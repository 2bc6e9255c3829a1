"""Tables on disk: CSV that Excel opens rightly, and Parquet between steps."""

import codecs
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.csv

# Columns that can hold a user's words. Read as text, so that a feature called 007 or NA survives.
TEXT_COLUMNS = frozenset(
    {"feature", "features", "other", "column", "file", "drive", "vehicle"}
    | {"label_column", "group_column", "positive", "negative", "sha256"}
    | {"category", "encoding", "subject", "copy_of", "overlaps", "model", "against", "level"}
    | {"kind"}
)
TABLE_SUFFIXES = (".csv", ".parquet")
_FORMULA_START = r"[=+\-@\t\r']"
_SIGNED_NUMBER = r"[+-]([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?%?"
_FAST_FROM_ROWS = 50_000


def as_spreadsheet_text(cells: "pd.Series[str]") -> "pd.Series[str]":
    """An apostrophe before whatever a spreadsheet would otherwise run as a formula."""
    risky = cells.str.match(_FORMULA_START, na=False)
    if not risky.any():
        return cells
    return cells.mask(risky & ~cells.str.fullmatch(_SIGNED_NUMBER, na=False), "'" + cells)


def _text_columns(table: pd.DataFrame) -> list[str]:
    return [str(name) for name, kind in table.dtypes.items() if isinstance(kind, pd.StringDtype)]


def write_table(table: pd.DataFrame, path: Path) -> None:
    if path.suffix == ".parquet":
        table.to_parquet(path, index=False)
        return
    table = table.infer_objects()
    for column in _text_columns(table):
        table[column] = as_spreadsheet_text(table[column])
    table.columns = pd.Index(as_spreadsheet_text(pd.Series(table.columns, dtype="str")))
    with path.open("wb") as stream:
        stream.write(codecs.BOM_UTF8)  # Without it, Excel garbles Chinese.
        if len(table) < _FAST_FROM_ROWS:
            table.to_csv(stream, index=False, lineterminator="\n")
        else:  # Ten times as fast, but it puts quotes around all text.
            table.head(0).to_csv(stream, index=False, lineterminator="\n")
            options = pyarrow.csv.WriteOptions(include_header=False)
            pyarrow.csv.write_csv(
                pa.Table.from_pandas(table, preserve_index=False), stream, options
            )


def read_table(path: Path) -> pd.DataFrame:
    """A table as it was before `write_table`. Empty text comes back as ""."""
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    return read_csv_table(path, path.stem)


def read_csv_table(source: Path | BinaryIO, name: str) -> pd.DataFrame:
    texts = TEXT_COLUMNS | ({"label", "predicted"} if name == "kinds" else set())
    table = pd.read_csv(
        source,
        dtype=dict.fromkeys(texts, "str"),
        keep_default_na=False,
        na_values=[""],
        skip_blank_lines=False,
        low_memory=False,
    )
    for column in _text_columns(table):
        table[column] = table[column].fillna("").str.removeprefix("'")
    return table


class StoredTables(Mapping[str, pd.DataFrame]):
    """Tables by file name without its extension, each read when first asked for."""

    def __init__(self, paths: list[Path]) -> None:
        self._paths = {p.stem: p for p in paths if p.suffix in TABLE_SUFFIXES}
        self._read: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._read:
            self._read[name] = read_table(self._paths[name])
        return self._read[name]

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
