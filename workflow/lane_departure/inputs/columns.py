"""Finds a column's role from its own name and cells alone, and reads its values as a feature."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.inputs.column_names import name_says
from lane_departure.inputs.number_cells import MISSING_WORDS
from lane_departure.inputs.sheet import Sheet, text_keys

FEATURE_KINDS = ("feature", "category")
"""The roles of the columns that the models learn from."""
MAX_CATEGORIES = 30
FEW_VALUES = 10
"""A column with at most this many distinct values holds levels, and no continuous quantity."""
FIRST_ROWS = 1000
"""A look at this many rows settles most questions about a column, and spares reading it all."""

_LEAST_ROWS_PER_CATEGORY = 3  # on average
_STRAY_WORD_SHARE = 0.05  # of the filled cells
_MOST_BOOLEAN_SPELLINGS = 20
_LEAST_COUNTER_ROWS = 10
_UNNAMED_FIRST_COLUMN = "(1)"  # as `layout.unique_names` calls it
_NUMBER_WITH_UNIT = (
    r"[+-]?[0-9]+([.,][0-9]+ ?[^0-9 :.,\-][^0-9]{0,5}| [a-z/]{1,4}|[cm]?m|km|km/h|m/s|mph|m?s|°|米)"
)
_DATE_OR_TIME = r"\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?([T ].*)?|\d\d?:\d\d.*"
_BOOLEAN_PAIRS = ({"true": 1.0, "false": 0.0}, {"yes": 1.0, "no": 0.0}, {"是": 1.0, "否": 0.0})


class Role(NamedTuple):
    """The use of a column, such as `feature`, and the reason for it, such as `numbers`."""

    role: str
    reason: str


def role_of(sheet: Sheet, name: str) -> Role:
    """Return the role that the column `name` has if no setting gives it one."""
    values, is_word = sheet.parse(name)
    numbers = values[np.isfinite(values)]
    has_words = is_word.any()
    if not len(numbers) and not has_words:
        return Role("empty", "empty")
    if _is_row_counter(numbers, unnamed=name == _UNNAMED_FIRST_COLUMN) and not has_words:
        return Role("counter", "row_order")
    if name_says(name, "vehicle", "drive", "order", "identifier"):
        return Role("identifier", "name")
    if name_says(name, "remark"):
        return Role("text", "name")
    if name in sheet.categories and not has_words:
        return Role("category", "type")
    if holds_numbers(sheet, name):
        return Role("feature", "numbers")
    text = sheet.text(name)
    if text[is_word].str.fullmatch(_DATE_OR_TIME).mean() > 0.5:
        return Role("identifier", "dates")
    filled = text_keys(text[text != ""])
    if filled.nunique() <= min(MAX_CATEGORIES, len(filled) / _LEAST_ROWS_PER_CATEGORY):
        return Role("category", "few_texts")
    return Role("text", "many_texts")


def holds_numbers(sheet: Sheet, name: str) -> bool:
    """Return whether the column `name` is meant as numbers.

    Any word in such a column is a fault, and stops the run when its values are read.
    """
    values, is_word = sheet.parse(name)
    if not is_word.any() or _boolean_values(sheet, name) is not None:
        return True
    numbers = values[np.isfinite(values)]
    words = sheet.text(name)[is_word]
    if len(words) < _STRAY_WORD_SHARE * (len(numbers) + len(words)):
        return True
    if words.str.fullmatch(_NUMBER_WITH_UNIT).mean() > 0.5:
        return True

    distinct_numbers = np.unique(numbers)
    most_repeated_words = min(max(5, len(words) / 4), MAX_CATEGORIES)
    if words.nunique() > most_repeated_words:
        # Words that vary so much are notes among measurements, or else codes such as 12B7.
        has_fractions = bool((distinct_numbers % 1).any())
        return has_fractions and len(numbers) > len(words)
    # A column with few values in all holds levels, such as 1, 2, 3 and 4+.
    return len(distinct_numbers) + words.nunique() > MAX_CATEGORIES


def feature_values(sheet: Sheet, name: str) -> Floats:
    """Return each row's number in the column `name`, or NaN. True and false count as 1 and 0."""
    booleans = _boolean_values(sheet, name)
    return sheet.numbers(name) if booleans is None else booleans


def category_values(sheet: Sheet, name: str) -> "pd.Categorical[str]":
    """Return each row's category in the column `name`.

    A category is named by its first spelling in the file. Empty cells are the category "".
    """
    text = sheet.text(name)
    keys = text_keys(text)
    first_spellings = text.groupby(keys).first()
    return pd.Categorical(keys.map(first_spellings), categories=first_spellings.to_list())


def _boolean_values(sheet: Sheet, name: str) -> Floats | None:
    """Return a column of true and false, or yes and no, as 1 and 0. Return None for any other."""
    if sheet.cells[name].head(FIRST_ROWS).nunique() > _MOST_BOOLEAN_SPELLINGS:
        return None
    if not sheet.parse(name).is_word.any():
        return None
    keys = sheet.keys(name)
    found = set(keys.unique()) - MISSING_WORDS
    for pair in _BOOLEAN_PAIRS:
        if found <= set(pair):
            return np.asarray(keys.map(pair), dtype=np.float64)
    return None


def _is_row_counter(values: Floats, unnamed: bool) -> bool:
    """Return whether `values` are whole numbers that count up, though rows may have been deleted.

    In an `unnamed` first column they may come in any order: that is a library's row index.
    """
    if len(values) < _LEAST_COUNTER_ROWS:
        return False
    if (values[:FIRST_ROWS] % 1).any() or (values % 1).any():
        return False
    steps = np.diff(values)
    return unnamed or bool(steps.min() > 0 and np.median(steps) == 1)
