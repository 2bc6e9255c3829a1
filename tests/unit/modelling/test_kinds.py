"""Labels such as none, left and right. The truth is scikit-learn's, or how the table was drawn."""

import numpy as np
import pytest

from lane_departure.analysis.information import information_table
from lane_departure.analysis.subsets import subset_tables
from lane_departure.core.rows import Rows
from lane_departure.core.schema import TableSettings
from lane_departure.inputs.table import load_table
from lane_departure.modelling.models import MODELS
from lane_departure.modelling.pipelines import Recipe
from lane_departure.modelling.splits import split_table
from lane_departure.modelling.training import train_and_score
from lane_departure.settings import parse_settings
from support.kinds import drifting
from support.messages import message
from support.tables import make_rows


def rows_of(tables, seed=0):
    return Rows.from_tables(tables["rows"], split_table(tables["rows"], 5, seed))


@pytest.mark.parametrize("model", MODELS)
def test_every_model_learns_both_sides(load, model):
    rows = rows_of(load(drifting(), positive=["left", "right"]))
    grid = {name: values[-1:] for name, values in MODELS[model].grid.items()}
    scores = train_and_score(model, grid, rows, 0)[1]["scores"].query("part == 'test'")
    flagged = scores[(scores["label"] == 1) & (scores["score"] > 0.5)]
    assert len(flagged) > 0.5 * scores["label"].sum()
    assert flagged["kind"].tolist() == rows.kinds[flagged["row"] - 1].tolist()


def subsets_of(recipe, rows):
    return subset_tables(recipe, rows, information_table(rows.training, 5))


def test_one_label_for_both_sides_is_screened_by_a_model_that_sees_them():
    table = drifting().assign(label=lambda t: (t["label"] != "none").astype(int))
    found = subsets_of(Recipe("svm", {"C": 10, "gamma": 0.1}, 280, 0), make_rows(table))
    assert found["subset_choice"]["screen"][0] == "svm"
    assert found["subsets"].query("recommended")["features"].tolist() == ["offset + heading"]


def test_a_screen_at_chance_recommends_nothing():
    table = drifting().assign(label=np.resize([0, 1, 0], 400))
    found = subsets_of(Recipe("logistic", {"C": 1}, 280, 0), make_rows(table))
    assert found["subset_choice"]["at_chance"].all()
    assert not found["subsets"]["recommended"].any()


def test_the_shared_table_of_three_classes_needs_offset_and_heading(shared):
    settings = TableSettings(label="行驶状态", positive=["左偏", "右偏"])
    rows = rows_of(load_table(shared / "cases/columns/left_right_none.xlsx", settings))
    found = subsets_of(Recipe("logistic", {"C": 10}, 252, 0), rows)
    assert found["subset_choice"]["auc_all"][0] > 0.93
    assert found["subsets"].query("recommended")["features"].item() == "横向偏移（m） + 航向角（°）"


def test_grids_take_words_and_refuse_others():
    settings = parse_settings({"grids": {"svm": {"kernel": ["Linear", "rbf"], "C": "1"}}})
    tuning = train_and_score("svm", settings.grid("svm"), make_rows(), 0)[1]["tuning"]
    assert tuning["parameters"].str.count("linear").tolist() == [1, 0, 0]
    assert "forest" not in settings.model_names
    assert "rbf, linear" in message(lambda: parse_settings({"grids": {"svm": {"kernel": "x"}}}))
    assert "numbers" in message(lambda: parse_settings({"grids": {"svm": {"C": ["big"]}}}))
