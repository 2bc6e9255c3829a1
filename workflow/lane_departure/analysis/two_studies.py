"""Two studies' test scores side by side."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lane_departure.analysis.model_comparisons import COMPARED, LEVEL, holm, paired_difference
from lane_departure.core.arrays import Integers
from lane_departure.core.resampling import Bootstrap
from lane_departure.stored.choice import chosen_model

Study = Mapping[str, pd.DataFrame]


def side_by_side(first: Study, second: Study) -> pd.DataFrame:
    """The two chosen models, and then each model of either. Paired if that can be done."""
    chosen = tuple(chosen_model(study["models"]) for study in (first, second))
    shared = [name for name in first["models"]["model"] if name in {*second["models"]["model"]}]
    pairs = dict.fromkeys([chosen, *((name, name) for name in shared)])
    metrics = [
        s["metrics"].query("part == 'test'").set_index(["model", "metric"]) for s in (first, second)
    ]
    names = [
        name
        for name in metrics[0].index.unique("metric")
        if name in metrics[1].index.unique("metric")
    ]
    table = pd.DataFrame(
        {"model": one, "other": other, "metric": metric}
        | {"first": metrics[0]["value"][one, metric], "second": metrics[1]["value"][other, metric]}
        for one, other in pairs
        for metric in (names if (one, other) == chosen else COMPARED)
    )
    table = table.assign(
        difference=table["second"] - table["first"], low=np.nan, high=np.nan, p=np.nan
    )
    if (groups := _shared_groups(first, second)) is not None:
        _add_tests(table, first, second, groups)
    alone = [
        {"model": name, "other": name, "metric": metric, side: scores["value"][name, metric]}
        for side, study, scores in zip(("first", "second"), (first, second), metrics, strict=True)
        for name in study["models"]["model"]
        for metric in COMPARED
        if name not in shared and (name, metric) in scores.index
    ]
    table = pd.concat([table, pd.DataFrame(alone)], ignore_index=True)
    return table.assign(distinct=table["p"] < LEVEL)


def _tested(study: Study, model: str) -> pd.DataFrame:
    scores = study["predictions"]
    return scores[(scores["part"] == "test") & (scores["model"] == model)].sort_values("row")


def _shared_groups(first: Study, second: Study) -> Integers | None:
    """Each test row's group, if both studies tested the same rows of the same data."""
    one, other = (_tested(study, chosen_model(study["models"])) for study in (first, second))
    is_same_data = first["dataset"]["sha256"].iloc[0] == second["dataset"]["sha256"].iloc[0]
    if not (is_same_data and np.array_equal(one[["row", "label"]], other[["row", "label"]])):
        return None
    coarsest = min((first, second), key=lambda study: study["dataset"]["groups"].iloc[0])
    if coarsest["dataset"]["grouping"].iloc[0] == "rows":
        return one["row"].to_numpy()
    if "rows" not in coarsest:  # as in an older format, under earlier/
        return None
    return coarsest["rows"].set_index("row")["group"][one["row"]].to_numpy()


def _add_tests(table: pd.DataFrame, first: Study, second: Study, groups: Integers) -> None:
    """As within one study: on the ranking metrics, with Holm's adjustment over all the tests."""
    bootstrap = Bootstrap(_tested(first, table["model"].iloc[0])["label"].to_numpy(), groups, 0)
    tested = table.index[table["metric"].isin(COMPARED)]
    for index, (one, other, metric, difference) in zip(
        tested,
        table.loc[tested, ["model", "other", "metric", "difference"]].to_numpy(),
        strict=True,
    ):
        before, after = (
            bootstrap.ranking(_tested(study, model)["score"].to_numpy())[metric]
            for study, model in ((first, one), (second, other))
        )
        found = paired_difference(bootstrap, difference, after - before)
        table.loc[index, ["low", "high", "p"]] = [found[end] for end in ("low", "high", "p")]
    table.loc[tested, "p"] = holm(table.loc[tested, "p"].to_numpy())
