"""Each drive has its own width, and the gate assumes neither a width nor a speed's unit."""

import numpy as np
import pandas as pd
import pytest
import yaml

from lane_departure.core.wording.words import Words
from lane_departure.logs.fleet.assumptions import refuse_assumptions
from lane_departure.logs.settings import DriveSettings, Simulation
from lane_departure.logs.simulation.simulator import sides_in_words, simulate_drive
from lane_departure.report.logs_in_brief import assumptions_in_brief, vehicle_widths
from lane_departure.settings import parse_settings
from support.logs import process, refusal
from support.messages import message

SIMULATION = Simulation(duration=60, reference=True)


def with_odometer(vehicle):
    log = sides_in_words(simulate_drive(SIMULATION, vehicle)).drop(columns=["drive", "vehicle"])
    return log.assign(distance=log["speed"].cumsum() / SIMULATION.rate)


LOGS = {name: with_odometer(vehicle) for vehicle, name in enumerate("abc", start=1)}
TABLE = {"file": "cars.csv"}


@pytest.fixture
def run(tmp_path):
    def run(logs=None, table=None, **options):
        (tmp_path / "logs").mkdir(exist_ok=True)
        for name, log in (LOGS | (logs or {})).items():
            log.to_csv(tmp_path / f"logs/{name}.csv", index=False)
        if table:
            cars = pd.DataFrame({"drive": list("abc"), "vehicle": list("xyz")} | table)
            cars.to_csv(tmp_path / "cars.csv", index=False)
            options = {"vehicle_table": TABLE} | options
        return process(tmp_path / "logs", tmp_path, **options)

    return run


def gate(tables):
    refuse_assumptions(tables["log_drives"], tables["log_columns"])


def of_drive(table, name):
    return table[table["drive"] == name].reset_index(drop=True)


def test_the_most_specific_width_wins_and_gives_what_that_setting_would(run):
    logs = {"a": LOGS["a"].assign(vehicle_width=2.5), "b": LOGS["b"].assign(vehicle_width=np.nan)}
    mixed = run(logs, {"vehicle_width": [1.5, 2.2, None]}, vehicle_width=2)
    drives = mixed["log_drives"].set_index("drive").sort_index()
    assert drives["vehicle_width"].tolist() == [2.5, 2.2, 2]
    assert drives["vehicle_width_from"].tolist() == ["log", "table", "setting"]
    assert vehicle_widths(mixed) == "2–2.5"
    assert len(of_drive(mixed["crossings"], "a"))
    for name, width in drives["vehicle_width"].items():
        alike = run(table={"note": 0}, vehicle_width=width)
        for table in ("tracks", "listed"):
            pd.testing.assert_frame_equal(
                of_drive(mixed[table], name),
                of_drive(alike[table], name),
                check_dtype=False,
                check_categorical=False,
            )


ONCE = np.where(LOGS["a"].index == 7, 2.5, np.nan)


@pytest.mark.parametrize(
    ("column", "values", "options"),
    [
        ("VehicleWidth (mm)", 2500, {}),
        ("vehicle_width", ONCE, {}),
        ("W", 250, {"log_format": {"columns": {"vehicle_width": {"column": "W", "unit": "cm"}}}}),
    ],
)
def test_a_logged_width_has_a_unit_and_one_reading_is_enough(run, column, values, options):
    logs = {name: log.assign(**{column: values}) for name, log in LOGS.items()}
    assert set(run(logs, **options)["log_drives"]["vehicle_width"]) == {2.5}


def test_a_width_in_the_table_has_a_unit(run):
    assert set(run(table={"Vehicle width (cm)": 250})["log_drives"]["vehicle_width"]) == {2.5}
    mapped = TABLE | {"vehicle_width": {"column": "W", "unit": "mm", "missing": [0]}}
    drives = run(table={"W": [2500, 2500, 0]}, vehicle_table=mapped)["log_drives"]
    assert sorted(drives["vehicle_width"]) == [1.8, 2.5, 2.5]


@pytest.mark.parametrize("width", [0, -1.8, 0.9, 180, np.where(LOGS["b"].index < 9, 1.8, 2.5)])
def test_an_implausible_width_is_refused_by_drive_unless_that_is_skipped(run, width):
    logs = {"b": LOGS["b"].assign(vehicle_width=width)}
    assert "the drive b" in message(lambda: run(logs))
    assert run(logs, skip_drives=["b"])["log_summary"]["drives"].item() == 2


@pytest.mark.parametrize(
    ("table", "key"),
    [
        ({"vehicle_width": [1.8, 1800, 1.8]}, "odd_width"),
        ({"vehicle_width (kg)": 2}, "width_unit"),
        ({"vehicle_width": 2, "vehicle_width_mm": 2000}, "two_width_columns"),
        ({"drive": list("abcc"), "vehicle": "x", "vehicle_width": [2, 2, 2, 2.5]}, "two_widths"),
    ],
)
def test_a_table_with_unclear_widths_is_refused(run, table, key):
    assert refusal(run, table=table) == key


def test_the_gate_asks_for_the_width_of_the_judged_drives_that_have_none(run):
    logs = {name: LOGS[name].assign(vehicle_width=2) for name in "ac"}
    tables = run(logs)
    assert "width in the drive b." in message(lambda: gate(tables))
    (said,) = assumptions_in_brief(tables, Words("en"))
    assert "1.8 m wide, in 1 of 3 drives" in said
    gate(run(logs, skip_drives=["b"]))
    stated = run(logs, vehicle_width=1.8)
    gate(stated)
    assert assumptions_in_brief(stated, Words("en")) == []


@pytest.mark.parametrize(
    ("config", "is_stated"),
    [({}, False), ({"vehicle_width": 1.8}, True), ({"simulate": {}}, True)],
)
def test_a_job_knows_whether_the_width_was_stated(config, is_stated):
    passed = parse_settings(config).pick("vehicle_width", "simulate")
    assert DriveSettings(**passed).states_width == is_stated


def test_the_gate_asks_for_a_speeds_unit_and_its_line_settles_that(run):
    logs = {"b": LOGS["b"].drop(columns=["curvature", "distance"])}
    tables = run(logs, vehicle_width=1.8)
    sources = tables["log_drives"].set_index("drive")["speed_unit_from"].to_dict()
    assert sources == {"a": "borne_out", "b": "assumed", "c": "borne_out"}
    (said,) = assumptions_in_brief(tables, Words("en"))
    assert "m/s, in 1 of 3 drives" in said
    asked = message(lambda: gate(tables))
    assert "unit in the drive b." in asked
    line = next(line for line in asked.splitlines() if "unit: m/s" in line)
    gate(run(logs, vehicle_width=1.8, log_format={"columns": yaml.safe_load(line)}))
    named = {"b": logs["b"].rename(columns={"speed": "speed (m/s)"})}
    gate(run(named, vehicle_width=1.8))


def test_the_gate_asks_for_both_at_once(run):
    tables = run({"b": LOGS["b"].drop(columns=["curvature", "distance"])})
    asked = message(lambda: gate(tables))
    assert "vehicle_width: 1.8" in asked and "unit: km/h" in asked
