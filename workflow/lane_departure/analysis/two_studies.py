"""Two studies' test scores side by side."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from lane_departure.analysis.model_comparisons import COMPARED, LEVEL, holm, paired_difference
from lane_departure.core.arrays import Floats, Integers
from lane_departure.core.resampling import Bootstrap
from lane_departure.stored.choice import chosen_model

Study = Mapping[str, pd.DataFrame]
"""A study's tables by name."""


def side_by_side(first: Study, second: Study) -> pd.DataFrame:
    """Return the test metrics of two studies, with a row for each pair of models and metric.

    The two chosen models come first, then each model that both studies have, and then those that
    only one has. `model` and `first` are the name and the value in the first study, and `other` and
    `second` those in the second. If both studies tested the same rows, the `difference` in each
    ranking metric also gets a paired test: `low`, `high`, `p` and `distinct`.
    """
    chosen_pair = (chosen_model(first["models"]), chosen_model(second["models"]))
    second_models = set(second["models"]["model"])
    shared_models = [name for name in first["models"]["model"] if name in second_models]
    first_values = _test_metrics(first)
    second_values = _test_metrics(second)

    table = _paired_values(first_values, second_values, chosen_pair, shared_models)
    table = table.assign(
        difference=table["second"] - table["first"], low=np.nan, high=np.nan, p=np.nan
    )
    groups = _shared_groups(first, second)
    if groups is not None:
        _add_tests(table, first, second, groups)

    unpaired = [
        *_unpaired_values(first, first_values, "first", shared_models),
        *_unpaired_values(second, second_values, "second", shared_models),
    ]
    table = pd.concat([table, pd.DataFrame(unpaired)], ignore_index=True)
    return table.assign(distinct=table["p"] < LEVEL)


def _test_metrics(study: Study) -> "pd.Series[float]":
    """Return the values of a study's metrics on the test rows, indexed by model and metric."""
    on_test_rows = study["metrics"].query("part == 'test'")
    return on_test_rows.set_index(["model", "metric"])["value"]


def _paired_values(
    first_values: "pd.Series[float]",
    second_values: "pd.Series[float]",
    chosen_pair: tuple[str, str],
    shared_models: list[str],
) -> pd.DataFrame:
    """Return all common metrics of the chosen models, and the ranking metrics of shared ones."""
    second_metrics = second_values.index.unique("metric")
    common_metrics = [
        name for name in first_values.index.unique("metric") if name in second_metrics
    ]
    metrics_by_pair = {chosen_pair: common_metrics}
    for name in shared_models:
        metrics_by_pair.setdefault((name, name), list(COMPARED))

    records = []
    for (model, other), metrics in metrics_by_pair.items():
        for metric in metrics:
            records.append(
                {
                    "model": model,
                    "other": other,
                    "metric": metric,
                    "first": first_values[model, metric],
                    "second": second_values[other, metric],
                }
            )
    return pd.DataFrame(records)


def _unpaired_values(
    study: Study, values: "pd.Series[float]", column: str, shared_models: list[str]
) -> Iterator[dict[str, object]]:
    """Yield the ranking metrics of the models that only this study has, with values in `column`."""
    for name in study["models"]["model"]:
        for metric in COMPARED:
            if name not in shared_models and (name, metric) in values.index:
                yield {"model": name, "other": name, "metric": metric, column: values[name, metric]}


def _test_predictions(study: Study, model: str) -> pd.DataFrame:
    """Return one model's predictions for the test rows, in the order of `row`."""
    predictions = study["predictions"]
    is_wanted = (predictions["part"] == "test") & (predictions["model"] == model)
    return predictions[is_wanted].sort_values("row")


def _dataset_field(study: Study, column: str) -> Any:
    """Return one cell of the table `dataset`, which has a single row."""
    return study["dataset"][column].iloc[0]


def _shared_groups(first: Study, second: Study) -> Integers | None:
    """Return each test row's group, if both studies tested the same rows of the same data.

    The groups are those of the study that has fewer. Without them, it returns None.
    """
    first_tested = _test_predictions(first, chosen_model(first["models"]))
    second_tested = _test_predictions(second, chosen_model(second["models"]))
    if _dataset_field(first, "sha256") != _dataset_field(second, "sha256"):
        return None
    if not np.array_equal(first_tested[["row", "label"]], second_tested[["row", "label"]]):
        return None
    coarsest = min((first, second), key=lambda study: _dataset_field(study, "groups"))
    if _dataset_field(coarsest, "grouping") == "rows":  # Each row is its own group.
        return first_tested["row"].to_numpy()
    if "rows" not in coarsest:  # as in an older format, under earlier/
        return None
    group_of = coarsest["rows"].set_index("row")["group"]
    return group_of[first_tested["row"]].to_numpy()


def _add_tests(table: pd.DataFrame, first: Study, second: Study, groups: Integers) -> None:
    """Fill `low`, `high` and `p` into the rows of `table` that hold a ranking metric.

    As within one study, the tests are paired, and Holm's adjustment is over all of them.
    """
    first_model = table["model"].iloc[0]
    labels = _test_predictions(first, first_model)["label"].to_numpy()
    bootstrap = Bootstrap(labels, groups, seed=0)

    def resampled(study: Study, model: str, metric: str) -> Floats:
        scores = _test_predictions(study, model)["score"].to_numpy()
        return bootstrap.ranking(scores)[metric]

    tested = table.index[table["metric"].isin(COMPARED)]
    pairs = table.loc[tested, ["model", "other", "metric", "difference"]]
    for index, model, other, metric, difference in pairs.itertuples():
        in_first = resampled(first, model, metric)
        in_second = resampled(second, other, metric)
        test = paired_difference(bootstrap, difference, in_second - in_first)
        table.loc[index, ["low", "high", "p"]] = [test["low"], test["high"], test["p"]]
    table.loc[tested, "p"] = holm(table.loc[tested, "p"].to_numpy())
