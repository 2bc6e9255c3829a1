"""Which column is the label, and which of its values mean departure."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.errors import InputError
from lane_departure.core.schema import TableSettings
from lane_departure.inputs.columns import FEW_VALUES
from lane_departure.inputs.names import name_says
from lane_departure.inputs.numbers import MISSING_WORDS
from lane_departure.inputs.sheet import Codes, Sheet, codes_of, value_keys

DEPARTS = frozenset({"departure", "departed", "偏离", "偏離"})
YES = DEPARTS | {"1", "true", "t", "yes", "y", "positive", "wahr", "ja", "vrai", "oui"}
YES |= {"是", "真", "有"}
NO = frozenset(
    {"0", "-1", "false", "f", "no", "n", "negative", "normal", "falsch", "nein", "faux", "non"}
    | {"否", "正常", "未偏离", "不偏离", "假", "无"}
)
_FEWEST_IN_CLASS = 3


@dataclass(frozen=True)
class Label:
    column: str
    positive: str
    negative: str
    """As the file spells them; several values are joined by a slash."""
    means_departure: bool
    """Whether the column's name, its value or a setting says that positive is a departure."""
    values: Floats
    """1, 0, or NaN where the row has no label."""


def read_label(sheet: Sheet, settings: TableSettings, taken: set[str]) -> Label:
    """`taken` holds the columns that the settings give another role."""
    if settings.label is not None:
        column = sheet.find(settings.label, "label")
    else:
        column = _evident_label(
            sheet, [name for name in sheet.names if name not in taken], settings
        )
    keys = _classes(sheet, column, settings.missing)
    counts = keys.value_counts()
    spelt = sheet.cells[column].groupby(keys).first().replace("", '""')
    where = {"file": sheet.file, "column": column, "values": sorted(spelt)}
    if len(counts) < 2:
        raise InputError("error.label_one_value" if len(counts) else "error.label_empty", **where)

    positive = _positive_classes(set(counts.index), settings.positive)
    negative = counts.drop(positive)
    # Beside one positive value, or as a rarity, a third value may be a class or a typing error.
    if len(counts) > 2 and (len(positive) < 2 < len(counts) or counts.min() < _FEWEST_IN_CLASS):
        raise InputError(
            "error.label_many_values",
            count=len(counts),
            line=int(keys.index[keys == counts.index[-1]][0]),
            **where,
        )
    if not positive or negative.empty:
        key = "error.which_positive" if settings.positive is None else "error.no_such_positive"
        raise InputError(key, positive=settings.positive, **where)
    if len(negative) > 1 and (gaps := sorted(set(negative.index) & MISSING_WORDS - {"none"})):
        raise InputError("error.label_gaps", value=spelt[gaps[0]], count=counts[gaps[0]], **where)
    said = settings.positive is not None or name_says(column, "departure")
    return Label(
        column,
        positive=" / ".join(spelt[positive]),
        negative=" / ".join(spelt[negative.index]),
        means_departure=said or positive[0] in DEPARTS,
        values=np.where(keys.isna(), np.nan, keys.isin(positive)),
    )


def _classes(sheet: Sheet, column: str, missing: Codes) -> "pd.Series[str]":
    """Each row's class, or NaN if it has no label.

    A cell such as `NA`, `-` or an empty one could be either. It is a class, unless it stands
    beside a yes and a no, or `missing` lists it, or it is rarer than each of two other values.
    """
    keys = sheet.keys(column)
    counts = keys.value_counts()
    listed = counts.index.isin(value_keys(pd.Series(codes_of(column, missing), dtype="str")))
    doubtful = counts.index.isin(MISSING_WORDS) | listed
    plain = counts[~doubtful]
    if len(plain) < 2:
        # No code of the features may take a class of the label with it.
        needed = counts[doubtful].head(2 - len(plain)) if len(plain) or listed.any() else plain
        return keys.where(keys.isin([*plain.index, *needed.index]))
    complete = len(plain) == 2 and plain.index.isin(YES).any() and plain.index.isin(NO).any()
    rare = (counts < plain.min()) & (counts.index != "none")
    return keys.mask(keys.isin(counts.index[doubtful & (listed | rare | complete)]))


def _positive_classes(classes: set[str], wanted: list[str] | None) -> list[str]:
    """Empty if that is not clear."""
    if wanted is None:
        # 1 beside 2, or beside an empty cell, could be either class.
        found = [key for key in classes & YES if (key != "1" or classes & NO) and "" not in classes]
        return found if len(found) == 1 else []
    wanted = [item for each in wanted for item in each.split("，")]
    whole, *keys = value_keys(pd.Series([",".join(wanted), *wanted], dtype="str"))
    if whole in classes:  # The value itself holds a comma.
        return [whole]
    # YAML turns a typed `yes` or `no` into true or false.
    alike = {"true": YES, "false": NO}
    matches = [{key} & classes or alike.get(key, frozenset()) & classes for key in keys]
    return sorted(set().union(*matches)) if all(len(match) == 1 for match in matches) else []


def _evident_label(sheet: Sheet, columns: list[str], settings: TableSettings) -> str:
    """The one column that says it is the label or, if none does, the only one that could be."""
    counts = {
        name: _classes(sheet, name, settings.missing).value_counts()
        for name in columns
        if sheet.cells[name].head(1000).nunique() <= 5 * FEW_VALUES
    }
    counts = {name: each for name, each in counts.items() if len(each) <= FEW_VALUES}
    last = columns[-1] if columns else ""
    by_name = [name for name in counts if name_says(name, "departure")]
    by_value = [name for name in counts if counts[name].index.isin(DEPARTS).any()]
    by_place = [name for name in counts if name == last and name_says(name, "outcome")]
    # A label with a few typing errors, or a faulty last column, must not be passed over.
    could_be = [name for name, each in counts.items() if _mostly_two_valued(each)]
    if last in counts and last not in could_be and (len(counts[last]) <= 3 or not could_be):
        could_be.append(last)
    if settings.positive:  # The label must hold it.
        holds = [n for n in could_be if _positive_classes(set(counts[n].index), settings.positive)]
        could_be = holds or could_be
    # The car's own warning may hold the word "departure" too, so a name counts as much.
    candidates = [*dict.fromkeys((by_name or by_place) + by_value)] or could_be
    if len(candidates) != 1:
        key = "error.which_label" if candidates else "error.no_label"
        raise InputError(key, file=sheet.file, columns=candidates or sheet.names)
    return candidates[0]


def _mostly_two_valued(counts: "pd.Series[int]") -> bool:
    if len(counts) < 2 or (len(counts) == 2 and "" in counts):  # such as a rare remark
        return False
    return bool(counts.iloc[2:].sum() <= max(0.02 * counts.sum(), 1))
