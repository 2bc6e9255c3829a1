"""Scores new rows with the chosen model and its threshold."""

import re
import warnings
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from sklearn.exceptions import InconsistentVersionWarning

from lane_departure.core.errors import InputError
from lane_departure.core.storage import read_table
from lane_departure.core.wording.catalogue import Words
from lane_departure.inputs.layout import unique_names
from lane_departure.inputs.sheet import Sheet, name_key
from lane_departure.inputs.typed import frame_sheet
from lane_departure.modelling.new_rows import read_features
from lane_departure.modelling.pipelines import Fitted, likeliest_kinds
from lane_departure.modelling.seen import NEW_CATEGORY, Seen, Span
from lane_departure.modelling.selection import chosen_model


@dataclass(frozen=True)
class Predictor:
    fitted: Fitted
    threshold: float
    classes: tuple[str, str] = ("0", "1")
    """The negative and the positive class, in the label's own words."""
    means_departure: bool = True

    @property
    def features(self) -> list[str]:
        return self.fitted.features

    @property
    def seen(self) -> Seen:
        assert self.fitted.seen
        return self.fitted.seen

    def predict(self, rows: pd.DataFrame, same_units: bool = False) -> pd.DataFrame:
        """For each row `score`, `departure`, `predicted_label` and `prediction_note`.

        A row with no value, or with one far outside the training range, gets only the note. A
        column that is absent or empty raises InputError; so does one that seems to be in another
        unit, unless `same_units` is set.
        """
        wanted = set(map(name_key, self.features))
        sheet = frame_sheet(rows.loc[:, [name_key(str(name)) in wanted for name in rows.columns]])
        features = read_features(sheet, self.features, self.seen.categories)
        return self.verdicts(features, same_units).set_axis(rows.index)

    def verdicts(self, rows: pd.DataFrame, same_units: bool) -> pd.DataFrame:
        """The same, for the features as `read_features` gives them."""
        self.seen.check(rows, same_units)
        columns = {name: self.seen.as_numbers(rows[name]) for name in self.features}
        numbers, categories = pd.DataFrame(columns, rows.index, copy=False), [*self.seen.categories]
        gaps, far = numbers.isna(), self.seen.far_outside(numbers)
        blanks = gaps.assign(**{name: rows[name] == "" for name in categories})
        empty = np.asarray(blanks.to_numpy().all(axis=1))
        scored = ~empty & ~np.asarray(far.to_numpy().any(axis=1))
        scores = np.full(len(rows), np.nan)
        if scored.any():
            scores[scored] = self.fitted.scores(numbers.to_numpy()[scored])
        positive = pd.Series(scores >= self.threshold, rows.index, dtype="Int64").where(scored)
        names, said = (
            self.fitted.kind_names or self.classes,
            positive.fillna(-1).to_numpy(int, True),
        )
        if (warned := said == 1).any() and self.fitted.kind_names:
            said[warned] = likeliest_kinds(self.fitted.pipeline, numbers.to_numpy()[warned])
        flags = {
            "outside_range": far,
            "new_category": (numbers[categories] == NEW_CATEGORY).loc[scored],
            "filled": gaps.loc[scored],
        }
        verdicts = {
            "score": scores,
            "departure" if self.means_departure else "positive": positive,
            "predicted_label": pd.array(names, "str").take(said, allow_fill=True),
            "prediction_note": _notes(flags, rows.index).mask(empty, "no_values"),
        }
        return pd.DataFrame(verdicts, index=rows.index, copy=False)


def _notes(flags: dict[str, pd.DataFrame], index: "pd.Index[int]") -> "pd.Series[str]":
    """Such as `new_category: road; filled: offset, speed`."""
    notes = pd.Series("", index, dtype="str")
    for note, table in flags.items():
        table = table.loc[np.asarray(table.to_numpy().any(axis=1))]
        if len(table):
            names = pd.Series("", table.index, dtype="str")
            for name in table.columns[table.any()]:
                names = names.mask(table[name], names + f", {name}")
            joined = notes[table.index] + f"; {note}: " + names.str.removeprefix(", ")
            notes[table.index] = joined.str.removeprefix("; ")
    return notes


def load_model(
    results: str | Path = "results", model: str | None = None, *, strict: bool = False
) -> Predictor:
    """The chosen model of a finished run, or the one named. Load only folders that you trust."""
    tables = Path(results) / "tables"
    model = model or chosen_model(read_table(tables / "models.csv"))
    thresholds = read_table(tables / "thresholds.csv").set_index("model")["threshold"]
    data = read_table(tables / "dataset.csv").iloc[0]
    fitted: Fitted = load_stored(Path(results) / "models" / f"{model}.joblib", strict)
    return Predictor(
        fitted if fitted.seen else _from_format_1(fitted),
        float(thresholds[model]),
        (data["negative"], data["positive"]),
        bool(data.get("means_departure", True)),
    )


def load_stored(path: Path, strict: bool) -> Any:
    """If `strict`, it refuses what another release of scikit-learn made, even if that loads."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            stored = joblib.load(path)
        except Exception as error:
            if versions := _versions(caught):
                raise InputError("error.other_version", path=str(path), **versions) from error
            raise
    if versions := _versions(caught):
        if strict and len({tuple(version.split(".")[:2]) for version in versions.values()}) > 1:
            raise InputError("error.other_version", path=str(path), **versions)
        warnings.warn(Words("en")("run.other_version", path=path, **versions), stacklevel=3)
    return stored


def _versions(caught: list[warnings.WarningMessage]) -> dict[str, str]:
    """Of scikit-learn, then and now. Empty if they are the same."""
    found = [vars(w.message) for w in caught if w.category is InconsistentVersionWarning]
    if not found:
        return {}
    first = found[0]
    return {"then": first["original_sklearn_version"], "now": first["current_sklearn_version"]}


def _from_format_1(fitted: Fitted) -> Fitted:
    """Such a model knows its training rows only by their means and deviations."""
    scaler = fitted.pipeline["scale"]
    spans = {
        name: Span(*(mean + sd * np.array([-6, -2.5, 2.5, 6])))
        for name, mean, sd in zip(fitted.features, scaler.mean_, scaler.scale_, strict=True)
    }
    return replace(fitted, seen=Seen(spans, {}))


def scored_sheet(sheet: Sheet, verdicts: pd.DataFrame) -> pd.DataFrame:
    """Every column of the sheet as it was, then the verdicts."""
    # A column that the sheet already calls score or departure is kept, as `score (2)`.
    names = [*verdicts.columns, *sheet.names]
    carried = unique_names(names, len(names))[verdicts.shape[1] :]
    return sheet.cells.set_axis(carried, axis="columns").join(verdicts)


def what_was_scored(
    sheet: Sheet, verdicts: pd.DataFrame, dataset: pd.DataFrame, words: Words
) -> list[str]:
    """For the terminal: the count of verdicts, and each kind of note."""
    column, positive = dataset[["label_column", "positive"]].iloc[0]
    count = int((verdicts.iloc[:, 1] == 1).sum())
    where = {"file": sheet.file, "column": column, "positive": positive}
    lines = [words("run.scored", count=count, rows=len(sheet.cells), **where)]
    counts, columns = Counter[str](), defaultdict[str, dict[str, None]](dict)
    for text, rows in verdicts["prediction_note"].value_counts().items():
        for note, names in re.findall(r"(?:^|; )([a-z_]+)(?:: (.*?))?(?=; [a-z_]+: |$)", str(text)):
            counts[note] += rows
            columns[note] |= dict.fromkeys(names.split(", "))
    lines += [words(f"run.{n}", count=counts[n], columns=words.series(columns[n])) for n in counts]
    if sheet.hidden:
        lines.append(words("input.hidden_rows", count=sheet.hidden))
    if sheet.guess:
        lines.append(words("input.encoding", file=sheet.file, encoding=sheet.guess))
    return lines
