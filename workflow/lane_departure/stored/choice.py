"""The chosen model, and what it takes beside its own numbers to turn scores into verdicts."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def chosen_model(models: "pd.DataFrame") -> str:
    return str(models.loc[models["chosen"], "model"].iloc[0])


def choice_in(tables: Mapping[str, "pd.DataFrame"]) -> dict[str, Any]:
    """Returns all that as plain data, from the tables `models`, `thresholds` and `dataset`."""
    models = tables["models"]
    thresholds = tables["thresholds"].set_index("model")["threshold"]
    data = tables["dataset"].iloc[0]
    return {
        "chosen": chosen_model(models),
        "thresholds": {model: float(thresholds[model]) for model in models["model"]},
        "label_column": data["label_column"],
        "classes": [data["negative"], data["positive"]],
        "means_departure": bool(data["means_departure"]),
    }
