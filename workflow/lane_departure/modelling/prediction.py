"""Scores new rows with the chosen model and its threshold."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lane_departure.core.errors import InputError
from lane_departure.inputs.layout import unique_names
from lane_departure.inputs.sheet import Sheet, name_key
from lane_departure.inputs.typed import frame_sheet
from lane_departure.modelling.loading import fitted_model
from lane_departure.modelling.new_rows import read_features
from lane_departure.modelling.pipelines import Fitted, likeliest_kinds
from lane_departure.modelling.training_range import NEW_CATEGORY, TrainingRange
from lane_departure.stored.study import Study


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
    def seen(self) -> TrainingRange:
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
        numbers = pd.DataFrame(columns, rows.index, copy=False)
        categories = [*self.seen.categories]
        gaps = numbers.isna()
        far = self.seen.far_outside(numbers)
        blanks = gaps.assign(**{name: rows[name] == "" for name in categories})
        empty = np.asarray(blanks.to_numpy().all(axis=1))
        scored = ~empty & ~np.asarray(far.to_numpy().any(axis=1))
        scores = np.full(len(rows), np.nan)
        if scored.any():
            scores[scored] = self.fitted.scores(numbers.to_numpy()[scored])
        positive = pd.Series(scores >= self.threshold, rows.index, dtype="Int64").where(scored)
        names = self.fitted.kind_names or self.classes
        said = positive.fillna(-1).to_numpy(int, True)
        if (warned := said == 1).any() and self.fitted.kind_names:
            said[warned] = likeliest_kinds(self.fitted.scorer, numbers.to_numpy()[warned])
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
    """Returns the chosen model of a study, or the one named. No code from the folder is run.

    If `strict`, it refuses a model that another release of scikit-learn made.
    """
    return predictor_of(Study(Path(results).expanduser().absolute()), model, strict)


def predictor_of(study: Study, model: str | None = None, strict: bool = False) -> Predictor:
    if not study.names:
        raise InputError("error.no_study", path=str(study.folder))
    choice = study.choice()
    with study.refusing_damage(study.choice_file):
        model = model or choice["chosen"]
        thresholds = choice["thresholds"]
        if model not in thresholds:
            raise InputError("error.no_model", name=model, models=list(thresholds))
        fitted = fitted_model(study, model, strict)
        classes = tuple(choice["classes"])
        return Predictor(fitted, thresholds[model], classes, choice["means_departure"])


def scored_sheet(sheet: Sheet, verdicts: pd.DataFrame) -> pd.DataFrame:
    """Every column of the sheet as it was, then the verdicts."""
    # A column that the sheet already calls score or departure is kept, as `score (2)`.
    names = [*verdicts.columns, *sheet.names]
    carried = unique_names(names, len(names))[verdicts.shape[1] :]
    return sheet.cells.set_axis(carried, axis="columns").join(verdicts)
