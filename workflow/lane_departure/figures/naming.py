"""Puts the user's own names for columns and classes into the tables and the words."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from lane_departure.core.contracts import JOINER
from lane_departure.core.errors import InputError
from lane_departure.core.presentation import Presentation
from lane_departure.core.wording.words import Words
from lane_departure.inputs.sheet import name_key

# The cells of these columns are names of the user's columns.
_NAME_COLUMNS = [
    "feature",
    "features",
    "other",
    "column",
    "subject",
    "label_column",
    "group_column",
]


class RenamedTables(Mapping[str, pd.DataFrame]):
    """A study's tables by name, in which the user's columns are called what the user asked for.

    With the setting `names: {f2: Offset}`, a cell "f2" in the column `feature` reads "Offset". A
    table is renamed when it is first asked for, and the original stays as it is.
    """

    def __init__(self, tables: Mapping[str, pd.DataFrame], names: dict[str, str]) -> None:
        """Wrap `tables`. `names` maps a column's stored name to the text that is shown for it."""
        self._tables = tables
        self._display_names = {name_key(key): text for key, text in names.items()}
        self._renamed_tables: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._renamed_tables:
            table = self._tables[name].copy(deep=False)
            self._renamed_tables[name] = table
            # A log's own column is not the feature that happens to share its name.
            if self._display_names and name != "log_columns":
                for column in _NAME_COLUMNS:
                    if column in table:
                        self._rename(table, column)
        return self._renamed_tables[name]

    def _rename(self, table: pd.DataFrame, column: str) -> None:
        """Put the names to show into a column. Raise `InputError` if two would read alike."""
        cells = table[column]
        shown = {stored: self._display_name(stored) for stored in cells.dropna().unique()}
        for text, count in Counter(shown.values()).items():
            if count > 1:
                raise InputError("error.same_name", name=text)
        if any(text != stored for stored, text in shown.items()):
            table[column] = cells.map(shown)

    def _display_name(self, name: str) -> str:
        """Return what is shown for one name, or for a subset of features such as "f2 + f6"."""
        whole = self._display_names.get(name_key(name))
        if whole:
            return whole
        parts = [self._display_names.get(name_key(part), part) for part in name.split(JOINER)]
        return JOINER.join(parts)

    def __contains__(self, name: object) -> bool:
        return name in self._tables

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)


def dataset_facts(tables: Mapping[str, pd.DataFrame]) -> dict[Any, Any]:
    """Return what the data is: the one row of the table `dataset` in `tables`, by column.

    A figure of logs may be drawn before there is any `dataset`. Then `log_summary` stands in.
    """
    if "dataset" in tables:
        return tables["dataset"].iloc[0].to_dict()
    summary = tables["log_summary"].iloc[0].to_dict()
    return summary | {"method": "sound", "means_departure": True}


def words_for(tables: Mapping[str, pd.DataFrame], presentation: Presentation) -> Words:
    """Return the words for the study in `tables`, with the user's language, classes and title."""
    facts = dataset_facts(tables)
    words = Words.for_dataset(facts, presentation.language)
    own_texts = {f"class.{label}": name for label, name in enumerate(presentation.classes or [])}
    if presentation.classes and not facts.get("from_logs", True):
        # A table need not be about departures, so the sentences use the positive class's name.
        words = words.neutral(f"“{own_texts['class.1']}”")
    if presentation.title:
        own_texts["report.title"] = presentation.title
    return words.with_texts(own_texts)
