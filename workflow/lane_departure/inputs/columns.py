"""What each column holds, judged by its own name and cells, and its values as a feature."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.inputs.names import name_says
from lane_departure.inputs.numbers import MISSING_WORDS, NOTHING_WORDS
from lane_departure.inputs.sheet import Sheet

FEATURE_KINDS = ("feature", "category")
MAX_CATEGORIES = 30
FEW_VALUES = 10
_STRAY_SHARE = 0.05
_NUMBER_WITH_UNIT = (
    r"[+-]?[0-9]+([.,][0-9]+ ?[^0-9 :.,\-][^0-9]{0,5}| [a-z/]{1,4}|[cm]?m|km|km/h|m/s|mph|m?s|°|米)"
)
_DATE_OR_TIME = r"\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?([T ].*)?|\d\d?:\d\d.*"
_SWITCHES = ({"true": 1.0, "false": 0.0}, {"yes": 1.0, "no": 0.0}, {"是": 1.0, "否": 0.0})


def kind_of(sheet: Sheet, name: str) -> str:
    """`feature` (of numbers) or `category`; else `empty`, `counter`, `identifier` or `text`."""
    values, is_word = sheet.parse(name)
    numbers, words = values[np.isfinite(values)], sheet.cells[name][is_word]
    if not len(numbers) and words.empty:
        return "empty"
    if _counts_rows(numbers, unnamed=name == "(1)"):
        return "counter"
    if name_says(name, "vehicle", "drive", "order", "identifier"):
        return "identifier"
    if holds_numbers(sheet, name):
        return "feature"
    distinct = sheet.keys(name)[is_word | np.isfinite(values)].nunique()
    if words.str.fullmatch(_DATE_OR_TIME).mean() > 0.5 or _are_serials(words, distinct):
        return "identifier"
    repeats = (len(numbers) + len(words)) / distinct
    few = distinct <= MAX_CATEGORIES and repeats >= 3
    return "category" if few and not name_says(name, "remark") else "text"


def holds_numbers(sheet: Sheet, name: str) -> bool:
    """Whether the column is meant as numbers. Any word in it is then a fault, and stops the run."""
    values, is_word = sheet.parse(name)
    if not is_word.any() or _as_switch(sheet, name) is not None:
        return True
    numbers, words = values[np.isfinite(values)], sheet.cells[name][is_word]
    filled, distinct = len(numbers) + len(words), np.unique(numbers)
    if len(words) < _STRAY_SHARE * filled or words.str.fullmatch(_NUMBER_WITH_UNIT).mean() > 0.5:
        return True
    has_fractions = bool((distinct % 1).any())
    if words.nunique() > max(5, len(words) / 4) or words.nunique() > MAX_CATEGORIES:
        return has_fractions and len(numbers) > len(words)  # else notes, or codes like 1207, 12B7
    return len(distinct) > FEW_VALUES  # else levels, such as 1, 2, 3 and 4+


def feature_values(sheet: Sheet, name: str) -> Floats:
    """A feature's numbers. A column of true and false counts as 1 and 0."""
    switch = _as_switch(sheet, name)
    return sheet.numbers(name) if switch is None else switch


def category_values(sheet: Sheet, name: str) -> "pd.Categorical[str]":
    """Each category under its first spelling. Cells without a value form the category ""."""
    keys = sheet.keys(name)
    cells = sheet.cells[name].mask(keys.isin(MISSING_WORDS - NOTHING_WORDS), "")
    spelt = cells.groupby(keys.mask(cells == "", "")).first()
    return pd.Categorical(keys.map(spelt).fillna(""), categories=spelt.to_list())


def _as_switch(sheet: Sheet, name: str) -> Floats | None:
    if sheet.cells[name].head(1000).nunique() > 20:
        return None
    keys = sheet.keys(name)
    found = set(keys.unique()) - MISSING_WORDS
    for switch in _SWITCHES:
        if found and found <= set(switch):
            return np.asarray(keys.map(switch), dtype=np.float64)
    return None


def _are_serials(words: "pd.Series[str]", distinct: int) -> bool:
    """Many values that differ in their digits alone, such as T01 to T20."""
    stems = pd.Series(words.unique(), dtype="str").str.replace(r"\d+", "0", regex=True)
    return distinct > FEW_VALUES and stems.nunique() == 1


def _counts_rows(values: Floats, unnamed: bool) -> bool:
    """Evenly spaced in any order, or whole numbers that count, or that never repeat."""
    if len(values) < 10:
        return False
    whole = bool((values == np.round(values)).all())
    steps = np.diff(values)
    if whole and (unnamed or (steps > 0).all() or (steps < 0).all() or (steps == 1).mean() > 0.8):
        return True
    gaps = np.diff(np.sort(values))
    # Whole measurements packed this closely would repeat ten times over; serial numbers never do.
    if whole and gaps.min() > 0 and np.median(gaps) < len(values) / 30:
        return True
    return bool(gaps.min() > 0 and np.isclose(gaps, gaps.min(), rtol=1e-6, atol=0).mean() > 0.8)
