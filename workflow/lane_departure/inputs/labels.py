"""Which column is the label, and which of its two values means departure."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lane_departure.arrays import Floats
from lane_departure.errors import InputError
from lane_departure.inputs.numbers import MISSING_WORDS, parse_numbers
from lane_departure.inputs.sheet import Sheet, name_key

YES = frozenset(
    {"1", "true", "t", "yes", "y", "positive", "departure", "departed", "wahr", "ja", "vrai", "oui"}
    | {"是", "偏离", "偏離", "真", "有"}
)
NO = frozenset(
    {"0", "-1", "false", "f", "no", "n", "negative", "normal", "falsch", "nein", "faux", "non"}
    | {"否", "正常", "未偏离", "不偏离", "假", "无"}
)
LABEL_NAMES = frozenset({"label", "departure", "target", "class", "标签", "是否偏离", "偏离"})
# Beside a single other value, these name the second class. Beside two, they mean a missing label.
_NOTHING_HAPPENED = frozenset({"none", "-", "—", "/"})


@dataclass(frozen=True)
class Label:
    column: str
    positive: str
    negative: str
    values: Floats
    """1, 0, or NaN where the row has no label."""


def category_keys(cells: "pd.Series[str]", decimal: str | None = None) -> "pd.Series[str]":
    """One spelling for each category: `Yes` is `yes `, and `1.0` is `1`."""
    codes, distinct = pd.factorize(cells)
    numbers, _ = parse_numbers(pd.Series(distinct, dtype="str"), decimal or "point")
    keys = [
        str(int(number)) if number.is_integer() and abs(number) < 2**53 else name_key(text)
        for text, number in zip(distinct, numbers.tolist(), strict=True)
    ]
    return pd.Series(pd.array(keys, dtype="str").take(codes), index=cells.index)


def read_label(sheet: Sheet, name: str | None, positive: str | None, taken: set[str]) -> Label:
    """`taken` holds the columns that the settings give another role."""
    column = sheet.find(name, "label") if name is not None else _evident_label(sheet, taken)
    keys = _label_keys(sheet, column)
    counts = keys.value_counts()
    spelt = {key: str(sheet.cells[column][keys == key].iloc[0]) for key in counts.index[:12]}
    where = {"file": sheet.file, "column": column, "values": sorted(spelt.values())}
    if len(counts) == 0:
        raise InputError("error.label_empty", **where)
    if len(counts) == 1:
        raise InputError("error.label_one_value", **where)
    if len(counts) > 2:
        line = int(keys.index[keys == counts.index[-1]][0])
        raise InputError("error.label_many_values", count=len(counts), line=line, **where)

    if positive is None:
        # 1 beside 2 could be either class, so a 1 counts only beside a word for "no".
        chosen = [k for k in spelt if k in YES and (k != "1" or set(spelt) & NO)]
    else:
        wanted = category_keys(pd.Series([positive], dtype="str")).iloc[0]
        # YAML turns a typed `yes` or `no` into true or false.
        alike = {"true": YES, "false": NO}.get(wanted, frozenset())
        chosen = [k for k in spelt if k == wanted] or [k for k in spelt if k in alike]
    if len(chosen) != 1:
        key = "error.which_positive" if positive is None else "error.no_such_positive"
        raise InputError(key, positive=positive, example=max(spelt.values()), **where)
    yes = spelt.pop(chosen[0])
    values = np.where(keys.isna(), np.nan, keys == chosen[0])
    return Label(column, yes, spelt.popitem()[1], values)


def _label_keys(sheet: Sheet, column: str) -> "pd.Series[str]":
    keys = category_keys(sheet.cells[column], sheet.decimal)
    present = keys.mask(keys.isin(MISSING_WORDS))
    if present.nunique() == 1:
        return keys.mask(keys.isin(MISSING_WORDS - _NOTHING_HAPPENED))
    return present


def _value_count(sheet: Sheet, column: str) -> int:
    """Exact while it is small, which is all that matters here."""
    spellings = sheet.cells[column].head(1000).nunique()
    return spellings if spellings > 50 else _label_keys(sheet, column).nunique()


def _evident_label(sheet: Sheet, taken: set[str]) -> str:
    counts = {name: _value_count(sheet, name) for name in sheet.names if name not in taken}
    binary = [name for name, count in counts.items() if count == 2]
    named = [name for name in counts if name_key(name) in LABEL_NAMES]
    last = sheet.names[-1]
    # A label with a typing error must be reported, not passed over for a yes/no feature.
    if named and not set(named) & set(binary) and (counts[named[-1]] <= 10 or not binary):
        return named[-1]
    if last in binary and (last in named or not set(named) & set(binary)):
        return last
    if len(binary) == 1 and (binary[0] in named or counts.get(last) != 3):
        return binary[0]
    if not binary and counts.get(last, 99) <= 10:
        return last
    key = "error.which_label" if binary else "error.no_label"
    candidates = binary if len(binary) > 1 else [*binary, last] if binary else sheet.names
    raise InputError(key, file=sheet.file, columns=candidates)
