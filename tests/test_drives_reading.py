"""Logs in other people's columns and units, and the mistakes that must stop a run."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from lane_departure.core.errors import InputError
from lane_departure.core.wording.catalogue import LANGUAGES, Words
from lane_departure.logs import fleet
from lane_departure.logs.files import plan_batches
from lane_departure.logs.scoring import frames_to_score
from lane_departure.logs.settings import DriveSettings, Simulation
from lane_departure.logs.simulator import simulate_fleet

CONFIG = Path(__file__).parents[1] / "config"
LOG = simulate_fleet(Simulation(vehicles=3, drives=2, duration=60))


def process(logs, scratch, **options):
    """What the rules do, from the files to the frames."""
    settings = DriveSettings(**options | {"logs": str(logs)})
    batches = plan_batches(settings, generated=[scratch / "results"])
    read = [fleet.read_batch(batch.logs, batch.side_table, settings) for batch in batches]
    stored = [scratch / f".{number}.parquet" for number in range(len(read))]
    for batch, path in zip(read, stored, strict=True):
        fleet.write_shards(batch.pop("samples"), len(stored), path)
    shards = [fleet.label_drives(fleet.read_shard(stored, n), settings) for n in range(len(stored))]
    parts = {name: [part[name] for part in step] for step in (read, shards) for name in step[0]}
    return fleet.account(parts, settings) | fleet.gather(parts, settings)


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


def refusal(action, *arguments, **options):
    """The key of the error, whose sentence must come out in every language."""
    with pytest.raises(InputError) as caught:
        action(*arguments, **options)
    assert all(Words(language).explain(caught.value) for language in LANGUAGES)
    return caught.value.key.removeprefix("drives.error.")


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


@pytest.mark.parametrize("words", [("off", "Left"), ("False", "True"), ("", "-1"), ("关", "开")])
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
    assert len(plan_batches(DriveSettings(logs=str(folder), batch_megabytes=0.02), [])) > 3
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
    pairs, table = LOG[["drive", "vehicle"]].drop_duplicates(), {"file": "cars.csv"}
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
        ("nothing_usable.too_short", {"time": LOG["time"] / 86400}),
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
        ("no_vehicle_table", {"vehicle_table": {"file": "absent.csv"}}),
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
    settings = DriveSettings()
    calm = LOG.assign(left=1.8 + np.sin(LOG["time"]) / 5, right=1.8, yaw_rate=np.nan)
    assert refusal(fleet.require_departures, run(calm), 3, settings) == "no_departures"
    assert refusal(fleet.require_departures, plain, 3, settings) == "few_vehicles"
    assert refusal(fleet.require_departures, plain, 9, settings) == "few_drives"
    fleet.require_departures(run(LOG, split_by="drive"), 3, settings)


def test_a_new_log_gets_the_features_of_training_whatever_follows(tmp_path, plain):
    one = LOG[LOG["drive"] == "synthetic-01-1"]
    one[one["time"] < 45].sample(frac=1, random_state=0).to_csv(tmp_path / "new.csv", index=False)
    sheet, known = frames_to_score(tmp_path / "new.csv", DriveSettings())
    known = known.set_axis(pd.Index(sheet.cells["time"][known.index].astype(float), name="time"))
    trained = plain["frames"].query("drive == 'synthetic-01-1' and time < 45").set_index("time")
    assert len(trained) > 100
    pd.testing.assert_frame_equal(known.loc[trained.index], trained[known.columns])
    assert (known["margin"] >= 0).all()
    one[:4].to_csv(tmp_path / "new.csv", index=False)
    assert refusal(frames_to_score, tmp_path / "new.csv", DriveSettings()) == "nothing_to_score"


def test_a_drive_that_is_too_coarse_for_training_is_not_scored_either(tmp_path):
    coarse = LOG[LOG["drive"] == "synthetic-01-1"][::6]
    log = pd.concat([LOG[LOG["drive"] != "synthetic-01-1"], coarse], ignore_index=True)
    log.to_csv(tmp_path / "log.csv", index=False)
    assert "synthetic-01-1" not in set(process(tmp_path / "log.csv", tmp_path)["frames"]["drive"])
    sheet, known = frames_to_score(tmp_path / "log.csv", DriveSettings())
    assert sheet.cells["drive"][known.index].nunique() == 5


def test_the_openlka_clips_are_refused_with_their_real_update_rate(shared, tmp_path):
    mapping = yaml.safe_load((CONFIG / "openlka.yaml").read_bytes())
    with pytest.raises(InputError) as caught:
        process(shared / "data/openlka", tmp_path, log_format=mapping["log_format"])
    assert "every 2 s (0.5 Hz)" in Words("en").explain(caught.value)


def test_the_100_car_mapping_finds_the_reference_crossings(shared, tmp_path):
    options = yaml.safe_load((CONFIG / "hundredcar.yaml").read_bytes())
    del options["logs"]
    clips = shared / "data/hundredcar" / "timeseries" / "HundredCar_Public_84*"
    found = process(clips, tmp_path, **options)["crossings"]
    reference = pd.read_csv(
        shared / "data/hundredcar_crossings.csv", dtype={"drive": str, "vehicle": str}
    )
    reference = reference[reference["drive"].str.startswith("84")]
    pairs = reference.merge(found, on=["drive", "vehicle", "side", "signalled"])
    matched = ((pairs["time_x"] - pairs["time_y"]).abs() <= 0.5).sum()
    assert matched >= 0.85 * max(len(reference), len(found)) > 20
