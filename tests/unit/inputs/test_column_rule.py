"""One rule gives each column its role, whatever its statistics. Doubts are asked at once."""

import datetime
import io
import uuid

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets

from lane_departure.core.schema import TableSettings
from lane_departure.inputs.table import load_table
from support.messages import answers, message
from support.odd_tables import CLEAN, doubtful, frames
from support.tables import roles

ROADS = np.repeat(["town", "rural", "highway"], 100)


@settings(max_examples=20)
@given(st.integers(0, 1000), st.sampled_from(["speed", "offset", "years", "age", None]))
def test_no_order_of_the_rows_removes_a_measurement_or_makes_it_the_group(load, seed, order):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "speed": np.repeat(rng.permutation(np.arange(30, 130, 10)), 30),
            "offset": rng.permutation(np.linspace(-1.5, 1.5, 300)),
            "years": np.tile(np.arange(10), 30) + np.repeat(rng.integers(0, 30, 30), 10),
            "age": rng.integers(18, 70, 300),
        }
    )
    risk = table["speed"] / 30 + table["offset"] + rng.normal(0, 1, 300)
    table["label"] = (risk > risk.median()) * 1
    found = roles(load(table.sort_values(order) if order else table))
    assert found == dict.fromkeys(table.columns, "feature") | {"label": "label"}


@pytest.mark.parametrize(
    "rule",
    [
        lambda x: np.abs(x[0]) > 1,
        lambda x: x[0] * x[1] > 0,
        lambda x: x[0] ** 2 + x[1] ** 2 > 1.4,
        lambda x: np.abs(x[0] + x[1]) > 1.5,
        lambda x: np.sin(2 * x[0]) > x[1],
    ],
)
@pytest.mark.parametrize(("rows", "width"), [(150, 2), (400, 3), (3000, 2), (3000, 5)])
def test_independent_rows_are_no_near_copies_however_curved_their_rule(load, rule, rows, width):
    values = np.random.default_rng(rows).normal(size=(rows, width))
    table = pd.DataFrame(values).add_prefix("x").assign(label=rule(values.T) * 1)
    assert load(table)["dataset"]["grouping"][0] == "rows"


@pytest.mark.parametrize("name", ["breast_cancer", "wine", "digits", "iris", "diabetes"])
def test_the_tables_of_scikit_learn_run_with_every_column(load, name):
    table = getattr(datasets, f"load_{name}")(as_frame=True).frame
    table["target"] = (table["target"] >= table["target"].median()) * 1
    assert load(table)["dataset"]["feature_count"][0] == table.shape[1] - 1


def oversampled():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(600, 5))).add_prefix("x")
    copies = pd.concat([table[:60]] * 8) + rng.normal(0, 0.05, (480, 5))
    return pd.concat([table[60:].assign(label=0), copies.assign(label=1)])


@pytest.mark.parametrize(
    "table",
    [
        frames(60)[["x0", "x1", "x2", "label"]],
        frames(12, 0.999).drop(columns="time"),
        oversampled(),
    ],
)
def test_rows_that_can_be_scored_from_memory_are_asked_about_and_then_kept_together(load, table):
    table = table.sample(frac=1, random_state=0)
    settled = answers(lambda: load(table))
    assert list(settled) == ["clusters"]
    assert load(table, **settled)["dataset"]["grouping"][0] == "clusters"


def test_all_questions_come_at_once_and_their_lines_settle_them(load):
    settled = answers(lambda: load(doubtful(), ignore=["f5"]))
    codes = {"f2": ["-999"], "f3": ["lost"], "f4": ["9999"]}
    assert settled == {"label": "state", "positive": ["left it"], "missing": codes}
    assert len(load(doubtful(), **settled)["missing_cells"]) == 63


def test_a_pasted_line_keeps_what_the_setting_held(load):
    settled = answers(lambda: load(doubtful(), missing=[77]))
    assert settled["missing"] == ["77", "-999", "lost", "9999"]


@pytest.mark.parametrize(
    ("values", "said"),
    [(CLEAN.f1, "is continuous"), (CLEAN.index.astype(str) + "x", "300 different")],
)
def test_a_label_with_many_values_is_told_so(load, values, said):
    text = message(lambda: load(CLEAN.assign(label=values)))
    assert said in text and "typing" not in text


def test_parquet_keeps_its_types(load):
    names = [uuid.UUID(int=n % 12) for n in range(300)]
    table = pa.Table.from_pandas(CLEAN.assign(road=pd.Categorical(np.resize([1, 5, 9], 300))))
    for name, column in {
        "held": pa.array([datetime.timedelta(seconds=n % 7 / 2) for n in range(300)]),
        "vehicle": pa.array([each.bytes for each in names], pa.uuid()),
        "big_id": pa.array([2**60 + n % 9 for n in range(300)]),
        "sky": pa.array([b"rain", b"sun", None] * 100),
        "blob": pa.array([bytes([255, n % 256, n // 256]) for n in range(300)]),
    }.items():
        table = table.append_column(name, column)
    pq.write_table(table, data := io.BytesIO())
    tables = load(data.getvalue())
    expected = {"road": "category", "held": "feature", "vehicle": "group", "blob": "text"}
    assert expected.items() <= roles(tables).items()
    assert tables["rows"]["x:held"][:3].tolist() == [0, 0.5, 1]
    assert set(tables["rows"]["x:sky"]) == {"rain", "sun", ""}
    assert tables["rows"]["x:f1"].equals(CLEAN["f1"])
    assert load(data.getvalue(), group="big_id")["dataset"]["groups"][0] == 9


def test_identifiers_and_categories_stay_text(load):
    names = ["007", "7", "1E2", "100", "0A1", "B2", "C3", "D4"]
    table = CLEAN.assign(
        vehicle=np.resize(names, 300), market=np.resize(["EU", "NA", "", "CN"], 300)
    )
    tables = load(table)
    assert tables["dataset"]["groups"][0] == 8
    assert set(tables["rows"]["x:market"]) == {"EU", "NA", "CN", ""}


def test_a_workbook_fills_merged_cells_reads_durations_and_mentions_hidden_rows(load):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["A title"])
    sheet.merge_cells("A1:I1")
    sheet.append(["road", "held", *CLEAN])
    for road, row in zip(ROADS, CLEAN.to_numpy().tolist(), strict=True):
        sheet.append([road, datetime.timedelta(seconds=sheet.max_row % 5), *row])
    for first in (3, 103, 203):
        sheet.merge_cells(f"A{first}:A{first + 99}")
    sheet.row_dimensions[9].hidden = sheet.row_dimensions[10].hidden = True
    book.save(data := io.BytesIO())
    tables = load(data.getvalue())
    assert tables["rows"]["x:road"].tolist() == list(ROADS)
    assert set(tables["rows"]["x:held"]) == {0, 1, 2, 3, 4}
    assert tables["dataset"]["hidden_rows"][0] == 2


@pytest.mark.parametrize("count", [1, 3, 40])
def test_a_header_stays_a_header_above_rows_of_placeholders(load, count):
    table = CLEAN.astype(object)
    table.iloc[:count, :6] = "."
    tables = load(table)
    assert list(roles(tables)) == list(CLEAN) and len(tables["rows"]) == 300
    table.iloc[:count] = "."
    assert list(roles(load(table))) == list(CLEAN)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("swept_offset.csv", {"offset": "feature"}),
        ("speed_by_speed.csv", {"speed": "feature"}),
        ("derived_columns.csv", {"product": "feature"}),
        ("merged_category.xlsx", {"road": "category"}),
        ("integer_category.parquet", {"road": "category"}),
        ("hex_ids.csv", {"vehicle": "group"}),
        ("shuffled_three_features.csv", "clusters"),
        ("shuffled_noisy.csv", "clusters"),
        ("oversampled.csv", "clusters"),
        ("left_right_none.xlsx", "label: 行驶状态"),
        ("continuous_target.xlsx", "label=NAME"),
    ],
)
def test_each_shared_table_gives_its_right_result(shared, name, expected):
    def action():
        return load_table(shared / "cases/columns" / name, TableSettings())

    if isinstance(expected, str):
        assert expected in message(action)
    else:
        assert expected.items() <= roles(action()).items()
