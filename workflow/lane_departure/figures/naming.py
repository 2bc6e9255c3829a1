"""Tables and words as the reader is to see them, with the user's own names."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from lane_departure.core.contracts import JOINER
from lane_departure.core.errors import InputError
from lane_departure.core.presentation import Presentation
from lane_departure.core.wording.words import Words
from lane_departure.inputs.sheet import name_key

_HOLD_NAMES = ["feature", "features", "other", "column", "subject", "label_column", "group_column"]


class Named(Mapping[str, pd.DataFrame]):
    def __init__(self, tables: Mapping[str, pd.DataFrame], names: dict[str, str]) -> None:
        self._tables = tables
        self._names = {name_key(key): text for key, text in names.items()}
        self._shown: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._shown:
            table = self._shown[name] = self._tables[name].copy(deep=False)
            # A log's own column is not the feature that happens to share its name.
            renamed = _HOLD_NAMES if self._names and name != "log_columns" else []
            for column in table.columns.intersection(renamed):
                shown = {stored: self._show(stored) for stored in table[column].dropna().unique()}
                for twice in pd.Series([*shown.values()]).loc[lambda text: text.duplicated()]:
                    raise InputError("error.same_name", name=twice)
                table[column] = table[column].map(shown)
        return self._shown[name]

    def _show(self, name: str) -> str:
        several = (self._names.get(name_key(part), part) for part in name.split(JOINER))
        return self._names.get(name_key(name)) or JOINER.join(several)

    def __contains__(self, name: object) -> bool:
        return name in self._tables

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)


def about(tables: Mapping[str, pd.DataFrame]) -> dict[Any, Any]:
    """What the data is. A figure of logs may be drawn before there is any `dataset`."""
    if "dataset" in tables:
        return tables["dataset"].iloc[0].to_dict()
    return tables["log_summary"].iloc[0].to_dict() | {"method": "sound", "means_departure": True}


def words_for(tables: Mapping[str, pd.DataFrame], presentation: Presentation) -> Words:
    data = about(tables)
    words = Words.about(data, presentation.language)
    if presentation.classes and not data.get("from_logs", True):
        words = words.neutral(f"“{presentation.classes[1]}”")
    class_names = {f"class.{label}": name for label, name in enumerate(presentation.classes or [])}
    return words.saying(
        class_names | ({"report.title": presentation.title} if presentation.title else {})
    )
