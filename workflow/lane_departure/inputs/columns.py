"""The role of each column, by its own name and cells alone, and its values as a feature."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.inputs.column_names import name_says
from lane_departure.inputs.number_cells import MISSING_WORDS
from lane_departure.inputs.sheet import Sheet, text_keys

FEATURE_KINDS = ("feature", "category")
MAX_CATEGORIES = 30
FEW_VALUES = 10
_STRAY_SHARE = 0.05
_NUMBER_WITH_UNIT = (
    r"[+-]?[0-9]+([.,][0-9]+ ?[^0-9 :.,\-][^0-9]{0,5}| [a-z/]{1,4}|[cm]?m|km|km/h|m/s|mph|m?s|°|米)"
)
_DATE_OR_TIME = r"\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?([T ].*)?|\d\d?:\d\d.*"
_SWITCHES = ({"true": 1.0, "false": 0.0}, {"yes": 1.0, "no": 0.0}, {"是": 1.0, "否": 0.0})


class Role(NamedTuple):
    role: str
    reason: str


def role_of(sheet: Sheet, name: str) -> Role:
    values, is_word = sheet.parse(name)
    numbers = values[np.isfinite(values)]
    if not len(numbers) and not is_word.any():
        return Role("empty", "empty")
    if _numbers_rows(numbers, unnamed=name == "(1)") and not is_word.any():
        return Role("counter", "row_order")
    if name_says(name, "vehicle", "drive", "order", "identifier"):
        return Role("identifier", "name")
    if name_says(name, "remark"):
        return Role("text", "name")
    if name in sheet.categories and not is_word.any():
        return Role("category", "type")
    if holds_numbers(sheet, name):
        return Role("feature", "numbers")
    text = sheet.text(name)
    if text[is_word].str.fullmatch(_DATE_OR_TIME).mean() > 0.5:
        return Role("identifier", "dates")
    filled = text_keys(text[text != ""])
    if filled.nunique() <= min(MAX_CATEGORIES, len(filled) / 3):
        return Role("category", "few_texts")
    return Role("text", "many_texts")


def holds_numbers(sheet: Sheet, name: str) -> bool:
    """Whether the column is meant as numbers. Any word in it is then a fault, and stops the run."""
    values, is_word = sheet.parse(name)
    if not is_word.any() or _as_switch(sheet, name) is not None:
        return True
    numbers = values[np.isfinite(values)]
    words = sheet.text(name)[is_word]
    filled = len(numbers) + len(words)
    distinct = np.unique(numbers)
    if len(words) < _STRAY_SHARE * filled or words.str.fullmatch(_NUMBER_WITH_UNIT).mean() > 0.5:
        return True
    if words.nunique() > min(max(5, len(words) / 4), MAX_CATEGORIES):  # notes, or codes like 12B7
        return bool((distinct % 1).any()) and len(numbers) > len(words)
    return len(distinct) + words.nunique() > MAX_CATEGORIES  # else levels, such as 1, 2, 3 and 4+


def feature_values(sheet: Sheet, name: str) -> Floats:
    """A feature's numbers. A column of true and false counts as 1 and 0."""
    switch = _as_switch(sheet, name)
    return sheet.numbers(name) if switch is None else switch


def category_values(sheet: Sheet, name: str) -> "pd.Categorical[str]":
    """Each category under its first spelling. Empty cells are the category ""."""
    keys = text_keys(text := sheet.text(name))
    spelt = text.groupby(keys).first()
    return pd.Categorical(keys.map(spelt), categories=spelt.to_list())


def _as_switch(sheet: Sheet, name: str) -> Floats | None:
    if sheet.cells[name].head(1000).nunique() > 20 or not sheet.parse(name)[1].any():
        return None
    keys = sheet.keys(name)
    found = set(keys.unique()) - MISSING_WORDS
    switch = next((switch for switch in _SWITCHES if found <= set(switch)), None)
    return None if switch is None else np.asarray(keys.map(switch), dtype=np.float64)


def _numbers_rows(values: Floats, unnamed: bool) -> bool:
    """Whole numbers that count up, though rows may have been deleted; or a library's row index."""
    if len(values) < 10 or (values[:1000] % 1).any() or (values % 1).any():
        return False
    steps = np.diff(values)
    return unnamed or bool(steps.min() > 0 and np.median(steps) == 1)
