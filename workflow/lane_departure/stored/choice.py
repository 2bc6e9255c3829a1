"""The chosen model, and what it takes beside its own numbers to turn scores into verdicts."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def chosen_model(models: "pd.DataFrame") -> str:
    """Return the name of the chosen model, from the table `models`, which has a row for each."""
    return str(models.loc[models["chosen"], "model"].iloc[0])


def choice_from_tables(tables: Mapping[str, "pd.DataFrame"]) -> dict[str, Any]:
    """Return the chosen model's name, every model's threshold, and the classes, as plain data.

    Args:
        tables: The study's tables by name. It reads `models`, `thresholds` and `dataset`.
    """
    models = tables["models"]
    thresholds = tables["thresholds"].set_index("model")["threshold"]
    dataset = tables["dataset"].iloc[0]
    return {
        "chosen": chosen_model(models),
        "thresholds": {model: float(thresholds[model]) for model in models["model"]},
        "label_column": dataset["label_column"],
        "classes": [dataset["negative"], dataset["positive"]],
        "means_departure": bool(dataset["means_departure"]),
    }
