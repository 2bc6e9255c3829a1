"""Sets the trained models side by side, with a baseline, and picks one on validation rows."""

import pandas as pd

from lane_departure.core.arrays import Tables
from lane_departure.modelling.models import MAJORITY
from lane_departure.stored.choice import chosen_model


def collect(
    scores: list[pd.DataFrame], summaries: list[pd.DataFrame], tunings: list[pd.DataFrame]
) -> Tables:
    # The training share of departures: under 0.5 it always says no, over 0.5 always yes.
    share = scores[0].loc[scores[0]["part"] == "validation", "label"].mean()
    baseline = scores[0].assign(model=MAJORITY, score=round(share, 12), kind=1)
    predictions = pd.concat([*scores, baseline], ignore_index=True)
    models = pd.concat(summaries, ignore_index=True)
    models["chosen"] = models.index == models["validation_average_precision"].round(12).idxmax()
    return {
        "predictions": predictions.drop(columns="kind"),
        "likeliest_kinds": predictions[["row", "model", "kind"]],
        "models": models,
        "tuning": pd.concat(tunings, ignore_index=True),
    }


def tree_or_chosen(models: pd.DataFrame) -> str:
    """Whose confusion matrix stands for the paper's figure 6."""
    return "tree" if "tree" in set(models["model"]) else chosen_model(models)
