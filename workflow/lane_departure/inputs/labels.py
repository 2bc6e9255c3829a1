"""Which column is the label, and which of its values mean departure."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.errors import InputError
from lane_departure.core.schema import TableSettings
from lane_departure.inputs.column_names import name_says
from lane_departure.inputs.columns import FEW_VALUES, MAX_CATEGORIES, role_of
from lane_departure.inputs.number_cells import MISSING_WORDS
from lane_departure.inputs.sheet import Codes, Sheet, as_text, codes_of, value_keys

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
    kinds: "pd.Categorical[str] | None" = None
    """If several values are positive: each row's, with all others as the first category."""


def read_label(sheet: Sheet, settings: TableSettings, taken: set[str]) -> tuple[Label, str]:
    """The label, and why it is. `taken` holds the columns that the settings give another role."""
    if settings.label is not None:
        column = sheet.find(settings.label, "label")
        why = "setting"
    else:
        column, why = _evident_label(sheet, [n for n in sheet.names if n not in taken], settings)
    where: dict[str, object] = {"file": sheet.file, "column": column}
    if (count := sheet.cells[column].nunique()) > MAX_CATEGORIES or (
        count > FEW_VALUES and not settings.positive and sheet.keys(column).nunique() > FEW_VALUES
    ):
        kind = "many_valued" if sheet.parse(column)[1].mean() > 0.5 else "continuous"
        raise InputError(f"error.label_{kind}", count=count, **where)
    classes, keys = _classes(sheet, column, settings.missing)
    counts = classes["rows"]
    spelt = classes["spelt"].replace("", '""')
    where["values"] = sorted(spelt)
    if len(counts) < 2:
        raise InputError("error.label_one_value" if len(counts) else "error.label_empty", **where)

    positive = _positive_classes(set(counts.index), settings.positive)
    negative = counts.drop(positive)
    if len(counts) > 2 and len(slips := counts.index[counts < _FEWEST_IN_CLASS]):
        line = int(classes["line"][slips[-1]])
        error = InputError("error.label_slips", count=len(counts), line=line, **where)
        raise error.proposing(missing={column: spelt[slips].replace('""', "").tolist()})
    if settings.positive and (not positive or negative.empty):
        raise InputError("error.no_such_positive", positive=settings.positive, **where)
    gaps = sorted(set(negative.index) & MISSING_WORDS - {"none"}) if len(negative) > 1 else []
    as_missing = {column: [spelt[gap].strip('"') for gap in gaps]}
    # Beside one positive value, a third may be one too.
    if len(positive) < min(2, len(counts) - 1):
        key = "error.label_classes" if len(counts) > 2 else "error.which_positive"
        error = InputError(key, count=len(counts), **where)
        if settings.positive and gaps:
            raise error.proposing(missing=as_missing)
        usual = [key for key in counts.index if key in NO | MISSING_WORDS] or counts.index
        raise error.proposing(positive=spelt.drop(usual[0]).tolist())
    if gaps:
        error = InputError("error.label_gaps", value=spelt[gaps[0]], count=counts[gaps[0]], **where)
        raise error.proposing(missing=as_missing)
    said = settings.positive is not None or name_says(column, "departure")
    names = [" / ".join(spelt[negative.index]), *spelt[positive]]
    places = pd.Index(positive).get_indexer(keys.categories)[keys.codes] + 1
    label = Label(
        column,
        positive=" / ".join(spelt[positive]),
        negative=names[0],
        means_departure=said or positive[0] in DEPARTS,
        values=np.where(keys.isin(counts.index), keys.isin(positive), np.nan),
        kinds=pd.Categorical.from_codes(places, pd.Index(names)) if len(positive) > 1 else None,
    )
    return label, why


def _classes(
    sheet: Sheet, column: str, missing: Codes
) -> tuple[pd.DataFrame, "pd.Categorical[str]"]:
    """Each class with its `rows`, and its first `spelt` and `line`; and each row's value.

    A cell such as `NA`, `-` or an empty one could be either. It is a class, unless it stands
    beside a yes and a no, or `missing` lists it, or it is rarer than each of two other values.
    """
    codes, distinct = pd.factorize(sheet.cells[column], use_na_sentinel=False)
    firsts = pd.Series(codes).drop_duplicates().index
    values = pd.DataFrame({"spelt": as_text(pd.Series(distinct)), "rows": np.bincount(codes)})
    keys = value_keys(values["spelt"], sheet.decimal or "point")
    found = values.assign(line=sheet.cells.index[firsts]).groupby(keys, sort=False)
    classes = found.agg({"spelt": "first", "line": "first", "rows": "sum"})
    classes = classes.sort_values("rows", ascending=False, kind="stable")
    counts = classes["rows"]
    by_row = pd.Categorical(keys).take(codes)
    listed = counts.index.isin(value_keys(pd.Series(codes_of(column, missing), dtype="str")))
    doubtful = counts.index.isin(MISSING_WORDS) | listed
    plain = counts[~doubtful]
    if len(plain) < 2:
        # No code of the features may take a class of the label with it.
        needed = counts[doubtful].head(2 - len(plain)) if len(plain) or listed.any() else plain
        return classes[classes.index.isin([*plain.index, *needed.index])], by_row
    complete = len(plain) == 2 and plain.index.isin(YES).any() and plain.index.isin(NO).any()
    rare = (counts < plain.min()) & (counts.index != "none")
    return classes[~(doubtful & (listed | rare | complete))], by_row


def _positive_classes(classes: set[str], wanted: list[str] | None) -> list[str]:
    """Empty if that is not clear."""
    if wanted is None:
        # 1 beside 2, or beside an empty cell, could be either class.
        found = [key for key in classes & YES if (key != "1" or classes & NO) and "" not in classes]
        return found if len(found) == 1 else []
    wanted = [item for text in wanted for item in text.split("，")]
    joined, *keys = value_keys(pd.Series([",".join(wanted), *wanted], dtype="str"))
    if joined in classes:  # The value itself holds a comma.
        return [joined]
    # YAML turns a typed `yes` or `no` into true or false.
    alike = {"true": YES, "false": NO}
    matches = [{key} & classes or alike.get(key, frozenset()) & classes for key in keys]
    return sorted(set().union(*matches)) if all(len(match) == 1 for match in matches) else []


def _evident_label(sheet: Sheet, columns: list[str], settings: TableSettings) -> tuple[str, str]:
    """The column whose name or values say so; else the last with content, if it has two values."""
    few = {
        name: classes
        for name in columns
        if sheet.cells[name].head(1000).nunique() <= MAX_CATEGORIES
        if 0 < len(classes := set(_classes(sheet, name, settings.missing)[0].index)) <= FEW_VALUES
    }
    by_name = [name for name in few if name_says(name, "departure")]
    by_name = by_name or [
        name for name in few if name_says(name, "outcome") and len(few[name]) == 2
    ]
    # The car's own warning may hold the word "departure" too, so its values compete with a name.
    said = list(dict.fromkeys([*by_name, *(name for name in few if few[name] & DEPARTS)]))
    said = said or [name for name in columns if name_says(name, "departure")]
    if len(said) == 1:
        return said[0], "values" if few.get(said[0]) and not by_name else "name"
    with_content = (n for n in columns[::-1] if role_of(sheet, n).role != "empty")
    last = next((name for name in with_content if not name_says(name, "remark")), "")
    if not said and len(few.get(last, ())) == 2:
        return last, "last"
    likely = said or [name for name in few if len(few[name]) > 1 and not name_says(name, "remark")]
    if not likely:
        raise InputError("error.no_label", file=sheet.file, columns=sheet.names)
    listed = ", ".join(f"{name} ({len(few.get(name, ())) or '…'})" for name in likely)
    error = InputError("error.which_label", file=sheet.file, columns=listed)
    raise error.proposing(label=(by_name or likely)[-1])
