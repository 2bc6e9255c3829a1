"""Scores new rows with the chosen model and its threshold."""

from dataclasses import dataclass
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

from lane_departure.inputs.layout import unique_names
from lane_departure.inputs.sheet import Sheet
from lane_departure.modelling.pipelines import Fitted
from lane_departure.modelling.selection import chosen_model
from lane_departure.storage import read_table


@dataclass(frozen=True)
class Predictor:
    fitted: Fitted
    threshold: float

    @property
    def features(self) -> list[str]:
        return self.fitted.features

    def predict(self, rows: pd.DataFrame) -> pd.DataFrame:
        """`score` and `departure` for each row. A row with no feature value gets neither."""
        values = rows[self.features].to_numpy(np.float64)
        known = ~np.isnan(values).all(axis=1)
        scores = np.full(len(rows), np.nan)
        if known.any():
            scores[known] = self.fitted.scores(values[known])
        departure = pd.Series(scores >= self.threshold, rows.index, dtype="Int64").where(known)
        return pd.DataFrame({"score": scores, "departure": departure}, index=rows.index)


def load_model(results: str | Path = "results", model: str | None = None) -> Predictor:
    """The chosen model of a finished run, or the one named. Load only folders that you trust."""
    folder = Path(results)
    model = model or chosen_model(read_table(folder / "tables" / "models.csv"))
    thresholds = read_table(folder / "tables" / "thresholds.csv").set_index("model")["threshold"]
    return Predictor(joblib.load(folder / "models" / f"{model}.joblib"), float(thresholds[model]))


def scored_sheet(sheet: Sheet, features: pd.DataFrame, predictor: Predictor) -> pd.DataFrame:
    """Every column of the sheet as it was, then the score and the verdict."""
    verdicts = predictor.predict(features).reindex(sheet.cells.index)
    # A column that the sheet already calls score or departure is kept, as `score (2)`.
    names = unique_names([*verdicts.columns, *sheet.names], len(sheet.names) + 2)[2:]
    return sheet.cells.set_axis(names, axis="columns").join(verdicts)
