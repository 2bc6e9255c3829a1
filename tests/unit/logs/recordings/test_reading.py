"""Logs in other people's columns and units, and the mistakes that must stop a run."""

import numpy as np
import pandas as pd
import pytest

from lane_departure.core.errors import InputError
from lane_departure.logs.fleet.learning_sample import require_departures
from lane_departure.logs.recordings.files import plan_logs
from lane_departure.logs.settings import DriveSettings, Simulation
from lane_departure.logs.simulation.simulator import simulate_fleet
from lane_departure.warning.driving import Driving
from lane_departure.warning.system_runs import logged_system_runs
from support.logs import preset, process, refusal
from support.messages import message

LOG = simulate_fleet(Simulation(vehicles=3, drives=2, duration=60))
LOG["turn_signal"] = LOG["turn_signal"].clip(upper=1)


@pytest.fixture
def run(tmp_path):
    def run(log, header=True, **options):
        log.to_csv(tmp_path / "log.csv", index=False, header=header)
        return process(tmp_path / "log.csv", tmp_path, **options)

    return run


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    LOG.to_csv(folder / "log.csv", index=False)
    return process(folder, folder)


def test_columns_mapped_by_position_unit_sign_and_code_give_the_same_frames(run, plain):
    foreign = LOG.assign(
        time=LOG["time"] * 1000,
        left=(LOG["left"] / -0.0254).fillna(999),
        right=(LOG["right"] * 100).fillna(-32768),
        speed=(LOG["speed"] * 3.6).mask(LOG.index % 7 == 0, -1),
        confidence_left=LOG["confidence_left"] * 1024,
        confidence_right=LOG["confidence_right"] * 100,
        yaw_rate=-np.degrees(LOG["yaw_rate"]),
        curvature=LOG["curvature"] * 1000,
        turn_signal=LOG["turn_signal"] + 1,
        gps=LOG["speed"] / 0.44704,
    )
    columns = {
        "drive": 1,
        "vehicle": "2",
        "time": {"column": 3, "unit": "ms"},
        "left": {"column": 4, "unit": "in", "sign": -1, "missing": [999]},
        "right": {"column": 5, "unit": "cm", "valid": [-1000, 1000]},
        "speed": [{"column": 6, "unit": "km/h", "missing": [-1]}, {"column": 12, "unit": "mph"}],
        "confidence_left": {"column": 7, "full_scale": 1024},
        "confidence_right": {"column": 8, "unit": "percent"},
        "yaw_rate": {"column": 9, "unit": "deg/s", "sign": -1},
        "curvature": {"column": 10, "unit": "1/km"},
        "turn_signal": {"column": 11, "on_values": [2]},
    }
    result = run(foreign, header=False, log_format={"read": {"header": False}, "columns": columns})
    pd.testing.assert_frame_equal(result["frames"], plain["frames"], atol=1e-6)


@pytest.mark.parametrize("words", [("off", "On"), ("False", "True"), ("", "-1"), ("关", "开")])
def test_a_turn_signal_in_words_under_a_loose_name_is_understood(run, plain, words):
    worded = LOG.assign(turn_signal=np.take(words, LOG["turn_signal"]))
    result = run(worded.rename(columns={"turn_signal": "Turn Signal"}))
    assert plain["crossings"]["signalled"].any()
    pd.testing.assert_frame_equal(result["crossings"], plain["crossings"])


def test_dates_serve_as_time(run, plain):
    stamps = pd.Timestamp("2024-05-01 23:59:30") + pd.to_timedelta(LOG["time"], unit="s")
    times = run(LOG.assign(time=stamps))["crossings"]["time"] - stamps[0].timestamp()
    assert times.tolist() == pytest.approx(plain["crossings"]["time"].tolist(), abs=0.002)


def test_drives_that_span_files_and_batches_give_the_same_tables(tmp_path, plain):
    folder = tmp_path / "行车 logs"
    for number, start in enumerate(range(0, len(LOG), 450)):
        (folder / str(-number)).mkdir(parents=True)
        LOG[start : start + 450].to_csv(folder / str(-number) / "part.csv.gz", index=False)
    (folder / "README.txt").write_text("Not a log.")
    assert len(plan_logs(DriveSettings(logs=str(folder), batch_megabytes=0.02), []).batches) > 3
    for logs in (folder, folder / "**" / "*.gz"):
        result = process(logs, tmp_path, batch_megabytes=0.02)
        for name in ("frames", "crossings", "log_rows", "log_drives"):
            pd.testing.assert_frame_equal(result[name], plain[name], check_exact=True)


def test_every_line_and_column_is_accounted_for(tmp_path):
    text = LOG.assign(note="x").to_csv(index=False, lineterminator="\n")
    (tmp_path / "log.csv").write_text(f"Fleet export\n{text}synthetic-03-2,synthetic-03,60.0")
    result = process(tmp_path / "log.csv", tmp_path)
    rows = result["log_rows"].set_index("fate")["rows"]
    assert rows.sum() == len(LOG) + 2
    assert rows[["not_data", "cut_off", "used"]].tolist() == [1, 1, len(result["frames"])]
    assert rows["line_lost"] == LOG["left"].isna().sum()
    roles = result["log_columns"].set_index("column")["quantity"].to_dict()
    assert roles == {name: name for name in LOG.columns} | {"note": "ignored"}


def test_the_required_columns_are_enough_and_then_each_file_is_a_drive(tmp_path, plain):
    for name, rows in LOG.groupby("drive"):
        rows[["time", "left", "right", "speed"]].to_csv(tmp_path / f"{name}.csv", index=False)
    result = process(tmp_path, tmp_path)
    assert result["crossings"]["time"].tolist() == plain["crossings"]["time"].tolist()
    assert set(result["frames"]["vehicle"]) == set(LOG["drive"])
    assert result["frames"]["lateral_speed"].notna().all()
    assert result["frames"]["steering"].isna().all()


def test_a_side_table_beside_the_logs_names_the_vehicles(tmp_path, plain):
    LOG.drop(columns="vehicle").to_csv(tmp_path / "log.csv", index=False)
    pairs = LOG[["drive", "vehicle"]].drop_duplicates()
    table = {"file": "cars.csv"}
    pairs.to_csv(tmp_path / "cars.csv", index=False)
    result = process(tmp_path, tmp_path, vehicle_table=table)
    pd.testing.assert_frame_equal(result["frames"], plain["frames"])
    faulty = {
        "unknown_drives": pairs[1:],
        "two_vehicles": pd.concat([pairs, pairs.assign(vehicle="z")]),
    }
    for key, rows in faulty.items():
        rows.to_csv(tmp_path / "cars.csv", index=False)
        assert refusal(process, tmp_path, tmp_path, vehicle_table=table) == key


def test_vehicles_may_number_their_drives_alike(run, plain):
    result = run(LOG.assign(drive=LOG["drive"].str[-1]))
    assert result["crossings"]["time"].tolist() == plain["crossings"]["time"].tolist()


def test_files_that_number_their_drives_alike_are_not_shuffled_together(tmp_path, plain):
    for number, (name, rows) in enumerate(LOG.groupby("drive")):
        rows = rows.assign(drive=1, vehicle="car", time=rows["time"] + number / 100)
        rows.to_csv(tmp_path / f"{name}.csv", index=False)
    assert refusal(process, tmp_path, tmp_path) == "several_recordings"
    result = process(tmp_path, tmp_path, log_format={"drives_span_files": False})
    assert len(result["crossings"]) == len(plain["crossings"])
    assert result["frames"]["vehicle"].nunique() == 6  # With one vehicle, the split is by drive.


@pytest.mark.parametrize(
    ("key", "change"),
    [
        ("too_coarse", {"time": LOG["time"] * 1000}),
        ("lane_width", {"left": -LOG["left"]}),
        ("lane_width", {"left": LOG["left"] / 0.3048, "right": LOG["right"] / 0.3048}),
        ("lane_width", {"left": LOG["left"] - 0.9, "right": LOG["right"] - 0.9}),
        ("too_fast", {"speed": LOG["speed"] * 3.6}),
        ("too_confident", {"confidence_left": LOG["confidence_left"] * 100}),
        ("too_sharp", {"yaw_rate": np.degrees(LOG["yaw_rate"])}),
        ("yaw_sign", {"yaw_rate": -LOG["yaw_rate"]}),
        ("always_signalling", {"turn_signal": LOG["turn_signal"] + 1}),
        ("several_recordings", {"drive": "all", "vehicle": "one"}),
        ("no_identifier", {"drive": LOG["drive"].mask(LOG.index == 50)}),
        ("two_columns", {"yaw rate": 0}),
        ("nothing_usable.speed", {"speed": 2}),
        ("nothing_usable.lines", {"left": np.nan}),
        ("nothing_usable.low_confidence", {"confidence_left": 0, "confidence_right": 0}),
        ("too_dense", {"time": LOG["time"] / 1000}),
        ("time_in.min", {"time": LOG["time"] / 60}),
        ("error.not_a_number", {"left": LOG["left"].astype(object).mask(LOG.index == 50, "err")}),
    ],
)
def test_a_log_that_cannot_mean_what_the_settings_say_stops_the_run(run, key, change):
    assert refusal(run, LOG.assign(**change)) == key


@pytest.mark.parametrize(
    ("key", "options"),
    [
        ("unit", {"log_format": {"columns": {"left": {"column": "left", "unit": "mph"}}}}),
        ("sign", {"log_format": {"columns": {"left": {"column": "left", "sign": 2}}}}),
        ("no_position", {"log_format": {"columns": {"left": 40}}}),
        ("error.no_column", {"log_format": {"columns": {"yaw_rate": "gyro"}}}),
        ("no_side_file", {"vehicle_table": {"file": "absent.csv"}}),
        ("lead", {"min_lead": 1}),
        ("logs_and_simulate", {"simulate": {}}),
    ],
)
def test_a_wrong_setting_stops_the_run(run, key, options):
    assert refusal(run, LOG, **options) == key


def test_missing_logs_and_columns_are_named(run, tmp_path):
    assert refusal(process, tmp_path / "*.csv", tmp_path) == "no_logs"
    assert refusal(run, LOG.drop(columns="speed")) == "unmapped"
    LOG.to_csv(tmp_path / "{a}.csv")
    assert refusal(process, tmp_path, tmp_path) == "error.braces"


def test_a_log_among_the_results_is_refused_before_a_run_can_remove_it(tmp_path):
    (tmp_path / "results").mkdir()
    LOG.to_csv(tmp_path / "results" / "log.csv")
    assert refusal(process, tmp_path, tmp_path) == "error.input_in_results"


def test_too_few_departures_say_what_to_change(run, plain):
    offset = np.sin(LOG["time"]) / 5
    calm = LOG.assign(left=1.8 - offset, right=1.8 + offset, yaw_rate=np.nan)

    def require(tables, folds):
        require_departures(tables["stretches"], tables["crossings"], folds, 1.8)

    assert refusal(require, run(calm), 3) == "no_departures"
    assert refusal(require, plain, 3) == "few_vehicles"
    assert refusal(require, plain, 9) == "few_drives"
    require(run(LOG, split_by="drive"), 3)


def test_the_openlka_clips_are_refused_with_their_real_update_rate(shared, tmp_path):
    clips = shared / "data/openlka"
    assert "every 2 s (0.5 Hz)" in message(lambda: process(clips, tmp_path, **preset("openlka")))


def test_the_100_car_mapping_finds_the_reference_crossings(shared, tmp_path):
    clips = shared / "data/hundredcar" / "timeseries" / "HundredCar_Public_84*"
    tables = process(clips, tmp_path, **preset("hundredcar"))
    found = tables["crossings"]
    reference = pd.read_csv(
        shared / "data/hundredcar_crossings.csv", dtype={"drive": str, "vehicle": str}
    )
    reference = reference[reference["drive"].str.startswith("84")]
    # The reference also counts crossings of a line that is unsure, which we do not believe.
    spans = reference.merge(tables["account"].query("reason == 'tracked'"), on=["drive", "side"])
    tracked = spans.query("start <= time < end")[["drive", "side", "time"]]
    pairs = tracked.merge(found, on=["drive", "side"])
    matched = ((pairs["time_x"] - pairs["time_y"]).abs() <= 0.5).sum()
    assert matched >= 0.9 * len(tracked) > 15
    assert len(found) < 1.6 * len(reference)


@pytest.mark.parametrize(
    "names",
    [
        {"turn_signal": "blinker", "vehicle": "vehicle_id"},
        {"turn_signal": "TurnIndicator", "vehicle": "VIN", "drive": "trip_id"},
        {"turn_signal": "转向灯", "vehicle": "车辆编号"},
    ],
)
def test_a_signal_or_a_vehicle_under_another_name_is_not_passed_over(run, plain, names):
    pd.testing.assert_frame_equal(run(LOG.rename(columns=names))["crossings"], plain["crossings"])


def test_a_signal_code_that_could_mean_anything_asks_and_its_remedy_works(run, plain):
    coded = LOG.assign(turn_signal=LOG["turn_signal"].mask(LOG["time"] < 1, 255))
    assert refusal(run, coded) == "switch_code"
    mapped = {"columns": {"turn_signal": {"column": "turn_signal", "missing": [255]}}}
    pd.testing.assert_frame_equal(run(coded, log_format=mapped)["crossings"], plain["crossings"])


@pytest.mark.parametrize("name", ["speed (mph)", "speed_mph", "Speed [mi/h]"])
def test_a_unit_in_a_columns_name_is_used(run, plain, name):
    result = run(LOG.assign(speed=LOG["speed"] / 0.44704).rename(columns={"speed": name}))
    pd.testing.assert_frame_equal(result["frames"], plain["frames"])


def test_a_speed_in_another_unit_is_caught_by_the_odometer(run):
    metres = (LOG["speed"] / 10).groupby(LOG["drive"]).cumsum()
    assert len(run(LOG.assign(odometer=metres))["crossings"])
    slow = LOG.assign(odometer=metres / 2.237)
    assert "mph" in message(lambda: run(slow))


def test_an_offset_with_a_lane_width_and_a_tracking_flag_stands_for_the_lines(run, plain):
    lost = LOG["left"].isna()
    log = LOG.drop(columns=["left", "right"]).assign(
        offset=((LOG["right"] - LOG["left"]) / 2).fillna(0.7),
        lane_width=(LOG["right"] + LOG["left"]).fillna(3.5),
        tracking=~lost,
    )
    assert lost.any()
    pd.testing.assert_frame_equal(run(log)["frames"], plain["frames"], atol=1e-6)


@pytest.mark.parametrize(
    "form", ["%H:%M:%S.%f", "%Y/%m/%d %H:%M:%S.%f", "%d.%m.%Y %H:%M:%S,%f", "%I:%M:%S.%f %p"]
)
def test_a_clock_may_pass_midnight_in_any_usual_spelling(run, plain, form):
    stamps = pd.Timestamp("2024-05-01 23:59:30") + pd.to_timedelta(LOG["time"], unit="s")
    shifts = run(LOG.assign(time=stamps.dt.strftime(form)))["crossings"]["time"]
    shifts -= plain["crossings"]["time"]
    assert np.ptp(shifts) < 0.003


def test_a_table_of_lane_changes_stands_for_the_turn_signal(run, plain, tmp_path):
    changes = plain["crossings"].query("signalled == 1")
    changes.assign(time=changes["time"] + 1).to_csv(tmp_path / "changes.csv", index=False)
    result = run(LOG.drop(columns="turn_signal"), lane_changes="changes.csv")
    pd.testing.assert_frame_equal(result["crossings"], plain["crossings"])
    changes.assign(drive="other").to_csv(tmp_path / "changes.csv", index=False)
    assert refusal(run, LOG, lane_changes="changes.csv") == "not_logged"


def test_pictures_notes_and_copies_among_the_logs_are_counted_apart(tmp_path, plain):
    for name in ("log.csv", "log - Copy.csv"):
        LOG.to_csv(tmp_path / name, index=False)
    for name in ("frame.jpg", "dashcam.mp4", "notes.txt"):
        (tmp_path / name).write_text("Rain from 14:00.")
    result = process(tmp_path, tmp_path)
    pd.testing.assert_frame_equal(result["crossings"], plain["crossings"])
    assert result["passed_over"] == 3


def test_a_large_log_read_in_pieces_gives_what_it_gives_line_by_line(tmp_path):
    log = simulate_fleet(Simulation(vehicles=1, drives=1, duration=300, rate=100))
    text = log.to_csv(index=False, lineterminator="\n")
    assert len(text) > 2_500_000
    middle = text.index("\n", len(text) // 2) + 1
    results = []
    for remark in ("", text[: text.index("\n") + 1]):
        (tmp_path / "log.csv").write_text(text[:middle] + remark + text[middle:])
        results.append(process(tmp_path / "log.csv", tmp_path))
    pd.testing.assert_frame_equal(*(each["frames"] for each in results))


PARTS = {
    "path": "{vehicle}/{drive}",
    "parts": [
        {
            "files": "lane.txt",
            "columns": {
                "time": 1,
                "offset": {"column": 2, "sign": -1},
                "lane_width": 3,
                "tracking": {"column": 4, "on_values": [1, 2]},
            },
        },
        {"files": "gps.txt", "columns": {"time": 1, "speed": {"column": 2, "unit": "km/h"}}},
    ],
}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("fleet.csv.gz", {"departures": 24, "vehicles": 5}),
        ("fleet_blinker.csv.gz", {"departures": 24}),
        ("fleet_signal_255.csv.gz", "switch_code"),
        ("fleet_vehicle_id.csv.gz", {"vehicles": 5}),
        ("units_row_mph.csv.gz", {"speed": 17, "crossings": 5}),
        ("time_of_day.csv.gz", {"crossings": 5}),
        ("slash_date.csv.gz", {"crossings": 5}),
        ("weave.csv.gz", {"crossings": 6}),
        ("weave_own_timestamps.csv.gz", {"crossings": 6}),
        ("weave_speed_1hz.csv.gz", {"crossings": 6}),
        ("weave_cut_and_padded.csv.gz", {"crossings": 6}),
        ("weave_interpolated_from_2s.csv.gz", "too_coarse"),
        ("../verdicts/noisy_crossings.csv.gz", {"crossings": 72}),
        ("folders", {"crossings": 18, "vehicles": 2}),
    ],
)
def test_each_shared_log_gives_its_right_result(shared, tmp_path, name, expected):
    arguments = shared / "cases/logs" / name, tmp_path
    if isinstance(expected, str):
        assert refusal(process, *arguments) == expected
        return
    result = process(*arguments, log_format=PARTS if name == "folders" else {})
    crossings = result["crossings"]
    summary = result["log_summary"].iloc[0]
    found = {"crossings": len(crossings), "departures": crossings["departure"].sum()}
    found |= {"vehicles": summary["vehicles"], "speed": round(summary["speed"])}
    assert found == found | expected


def in_parts(folder, change=lambda body: body):
    """Each drive as a camera's file, and the body's with a warning that comes on 0.3 m early."""
    for name, rows in LOG.groupby("drive"):
        (folder / name).mkdir(exist_ok=True)
        rows[["time", "left", "right", "speed"]].to_csv(folder / name / "camera.csv", index=False)
        body = rows[["time", "turn_signal"]].assign(
            warning=(rows[["left", "right"]].min(axis=1) < 1.2) * 1
        )
        change(body).to_csv(folder / name / "body.csv", index=False)
    return {"parts": [{"files": "camera.csv"}, {"files": "body.csv"}]}


@pytest.mark.parametrize(
    ("key", "change"),
    [
        ("other_clock", lambda body: body.assign(time=body["time"] + 1.7e9)),
        ("always_warning", lambda body: body.assign(warning=body["warning"] + 1)),
    ],
)
def test_a_part_that_cannot_mean_what_the_mapping_says_stops_the_run(tmp_path, key, change):
    assert refusal(process, tmp_path, tmp_path, log_format=in_parts(tmp_path, change)) == key


def test_a_drive_without_one_of_its_parts_is_named(tmp_path):
    form = in_parts(tmp_path)
    (tmp_path / "synthetic-02-1/body.csv").unlink()
    assert "synthetic-02-1" in message(lambda: process(tmp_path, tmp_path, log_format=form))


def test_a_logged_warning_is_judged_only_while_it_was_being_logged(tmp_path):
    form = in_parts(tmp_path, lambda body: body[body["time"].between(15, 40)])
    tables = process(tmp_path, tmp_path, log_format=form)
    driving = Driving(tables, DriveSettings())
    (system_run,) = logged_system_runs(driving)
    times = driving.judge.departures["time"]
    assert system_run.departures_in_scope.any()
    assert times[system_run.departures_in_scope].between(15, 40.6).all()
    assert tables["logged_alarms"]["end"].max() < 41.6


def test_lane_changes_on_another_clock_stop_the_run(run, plain, tmp_path):
    changes = plain["crossings"].query("signalled == 1")
    changes.assign(time=1000 * changes["time"]).to_csv(tmp_path / "changes.csv", index=False)
    assert refusal(run, LOG, lane_changes="changes.csv") == "changes_outside"


@pytest.mark.parametrize(
    "spoilt",
    [LOG[:0], LOG.drop(columns="time"), LOG.assign(speed="fast")],
    ids=["empty", "a column is missing", "words for numbers"],
)
def test_a_refusal_tells_a_log_from_its_namesakes_in_other_folders(tmp_path, spoilt):
    for day, log in {"monday": LOG, "tuesday": spoilt}.items():
        (tmp_path / "logs" / day).mkdir(parents=True)
        log.to_csv(tmp_path / "logs" / day / "log.csv", index=False)
    with pytest.raises(InputError, match=r"tuesday.log\.csv"):
        process(tmp_path / "logs", tmp_path)
