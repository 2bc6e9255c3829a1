"""The field's formats, written here through the libraries that read them."""

import subprocess
import sys

import can
import cantools
import numpy as np
import pandas as pd
import pytest
import yaml
from asammdf import MDF, Signal

from lane_departure.cli.inspect_logs import inspect_log
from lane_departure.core.wording.words import Words
from lane_departure.logs.recordings.files import plan_logs
from lane_departure.logs.recordings.reading import Reader
from lane_departure.logs.settings import DriveSettings, Simulation
from lane_departure.logs.simulation.simulator import sides_in_words, simulate_drive
from support.logs import preset, process, refusal
from support.messages import message

DBC = """VERSION ""
BS_:
BU_: CAM ESP
BO_ 256 Lane: 8 CAM
 SG_ LineLeft : 0|32@1- (0.001,0) [0|0] "cm" ESP
 SG_ LineRight : 32|32@1- (0.001,0) [0|0] "cm" ESP
BO_ 257 Motion: 8 ESP
 SG_ VehSpeed : 0|16@1+ (0.01,0) [0|0] "km/h" CAM
 SG_ Blinker : 16|2@1+ (1,0) [0|0] "" CAM
BO_ 258 Unused: 8 ESP
 SG_ OilTemp : 0|8@1+ (1,0) [0|0] "degC" CAM
VAL_ 256 LineLeft 2147483647 "SNA" ;
VAL_ 256 LineRight 2147483647 "SNA" ;
VAL_ 257 Blinker 0 "Off" 1 "Left" 2 "Right" ;
"""
COLUMNS = {"left": "LineLeft", "right": "LineRight", "speed": "VehSpeed"}
KINDS = ["mf4", "blf", "asc", "log", "jsonl"]
LOG = simulate_drive(Simulation(duration=120), vehicle=2)
LOG = LOG[["time", "left", "right", "speed", "turn_signal"]]


def write(log, path, every=2):
    """The lines in cm at the log's rate; speed in km/h and the signal at a lower one, earlier."""
    slow = log[::every].dropna(subset="speed").fillna({"turn_signal": 0})
    slow = slow.assign(time=slow["time"] - 0.013, speed=3.6 * slow["speed"])
    lines = log.assign(left=100 * log["left"], right=100 * log["right"])
    if path.suffix == ".mf4":
        words = {"val_0": 0, "text_0": "Off", "val_1": 1, "text_1": "Left"}
        words |= {"val_2": 2, "text_2": "Right"}
        blinker = slow["turn_signal"].to_numpy("u1")
        with MDF(version="4.10") as file:
            for rows, unit, names in ((lines, "cm", ("left", "right")), (slow, "km/h", ("speed",))):
                time = rows["time"].to_numpy()
                file.append([Signal(rows[n].to_numpy(), time, unit, COLUMNS[n]) for n in names])
            file.append([Signal(blinker, time, name="Blinker", conversion=words)])
            file.save(path)
    elif path.suffix == ".jsonl":
        named = {"left": "LineLeft (cm)", "right": "LineRight (cm)", "speed": "VehSpeed (km/h)"}
        parts = lines[["time", "left", "right"]], slow[["time", "speed", "turn_signal"]]
        texts = (part.rename(columns=named).to_json(orient="records", lines=True) for part in parts)
        path.write_text("".join(texts))
    else:
        _write_can(lines, slow, path)
    return path


def _write_can(lines, slow, path):
    (path.parent / "car.dbc").write_text(DBC)
    encode = cantools.database.load_string(DBC).encode_message
    lines = lines.fillna({"left": 2147483.647, "right": 2147483.647})
    frames = [(r.time, 256, {"LineLeft": r.left, "LineRight": r.right}) for r in lines.itertuples()]
    frames += [
        (r.time, 257, {"VehSpeed": r.speed, "Blinker": int(r.turn_signal)})
        for r in slow.itertuples()
    ]
    with can.Logger(path) as logger:
        for time, key, values in sorted(frames, key=lambda frame: frame[0]):
            data = encode(key, values)
            logger(can.Message(1.7e9 + time, key, is_extended_id=False, data=data, channel=0))


def mapping(path):
    if path.suffix == ".jsonl":
        units = {"left": "cm", "right": "cm", "speed": "km/h"}
        return {"columns": {name: f"{COLUMNS[name]} ({units[name]})" for name in COLUMNS}}
    return {"columns": COLUMNS} | ({} if path.suffix == ".mf4" else {"dbc": "car.dbc"})


def assert_same_crossings(found, expected):
    for name in ("side", "signalled", "departure"):
        assert found[name].tolist() == expected[name].tolist()
    assert np.ptp(found["time"].to_numpy() - expected["time"].to_numpy()) < 0.01


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    LOG.to_csv(folder / "drive.csv", index=False)
    paths = {kind: write(LOG, folder / f"drive.{kind}") for kind in KINDS}
    return paths | {"expected": process(folder / "drive.csv", folder)}


@pytest.mark.parametrize("kind", KINDS)
def test_each_format_gives_the_crossings_of_the_csv_in_the_units_that_it_states(
    recordings, tmp_path, kind
):
    found = process(recordings[kind], tmp_path, log_format=mapping(recordings[kind]))
    expected = recordings["expected"]
    assert set(expected["crossings"]["signalled"]) == {0, 1}
    assert_same_crossings(found["crossings"], expected["crossings"])
    speeds = (each["log_summary"]["speed"][0] for each in (found, expected))
    assert next(speeds) == pytest.approx(next(speeds), rel=0.01)


@pytest.mark.parametrize("kind", ["mf4", "blf"])
def test_100_car_clips_give_the_same_crossings_in_the_fields_formats(shared, tmp_path, kind):
    clips = shared / "data/hundredcar/timeseries/HundredCar_Public_840*"
    settings = DriveSettings(**preset("hundredcar"), logs=str(clips))
    plan = plan_logs(settings, [])
    logs = plan.files
    samples = pd.concat(Reader(settings, plan.side_files).samples(logs))
    for form in ("csv", kind):
        (tmp_path / form).mkdir()
    for name, clip in samples.groupby("drive"):
        clip = clip[list(LOG.columns)].drop_duplicates("time").dropna(subset="time")
        # Both files hold the turn signal of every third sample.
        clip["turn_signal"] = clip["turn_signal"][::3].reindex(clip.index).ffill()
        sides_in_words(clip).to_csv(tmp_path / f"csv/{name}.csv", index=False)
        write(clip, tmp_path / kind / f"{name}.{kind}", every=3)
    expected = process(tmp_path / "csv", tmp_path)["crossings"]
    form = mapping(tmp_path / f"any.{kind}")
    found = process(tmp_path / kind, tmp_path, log_format=form)["crossings"]
    assert len(expected) >= 5
    assert found["drive"].tolist() == expected["drive"].tolist()
    for name, rows in found.groupby("drive"):
        assert_same_crossings(rows, expected[expected["drive"] == name])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("harm", ["cut", "garbled"])
def test_a_damaged_file_gets_a_plain_message(recordings, tmp_path, kind, harm):
    whole = recordings[kind].read_bytes()
    path = tmp_path / f"drive.{kind}"
    half = len(whole) // 2 + 7
    rest = (
        b"" if harm == "cut" else b"\xff\x00{" * ((len(whole) - half) // 3) + b"\n" + whole[-900:]
    )
    path.write_bytes(whole[:half] + rest)
    (tmp_path / "car.dbc").write_text(DBC)
    if harm == "cut" and kind in (
        "jsonl",
        "asc",
        "log",
    ):  # As in a CSV file, the last line is accounted for.
        half = whole.rindex(b"\n", 0, len(whole) - 30) + 9
        path.write_bytes(whole[:half])
        rows = process(path, tmp_path, log_format=mapping(path))["log_rows"]
        assert rows["rows"]["cut_off"] == 1
        return
    text = message(lambda: process(path, tmp_path, log_format=mapping(path)))
    assert path.name in text
    assert "encoding" not in text or kind == "jsonl"


def test_an_unknown_channel_lists_the_near_ones(recordings, tmp_path):
    form = {"columns": COLUMNS | {"speed": "VehicleSpeed"}}
    assert "VehSpeed" in message(lambda: process(recordings["mf4"], tmp_path, log_format=form))


def test_a_can_log_asks_for_its_dbc_and_a_missing_library_for_the_extra(
    recordings, tmp_path, monkeypatch
):
    assert refusal(process, recordings["blf"], tmp_path) == "needs_dbc"
    monkeypatch.setitem(sys.modules, "asammdf", None)
    assert "--extra vehicle" in message(lambda: process(recordings["mf4"], tmp_path))


@pytest.mark.parametrize("kind", KINDS)
def test_the_mapping_that_inspect_prints_reads_the_log(recordings, tmp_path, kind):
    path = recordings[kind]
    dbc = [path.with_name("car.dbc")] * ("dbc" in mapping(path))
    listing, _, starter = inspect_log(path, dbc, Words("en")).partition("\n\n")
    speed = next(line for line in listing.splitlines() if "VehSpeed" in line).split()
    assert speed[-6:-3] == ["km/h", "600", "5"]
    options = yaml.safe_load(starter)
    found = process(options.pop("logs"), tmp_path, **options)
    assert_same_crossings(found["crossings"], recordings["expected"]["crossings"])


def test_the_command_inspect_answers_without_a_traceback(recordings):
    launch = [
        sys.executable,
        "-c",
        "from lane_departure.cli.launcher import main; main()",
        "inspect",
    ]
    done = subprocess.run([*launch, recordings["blf"]], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "--dbc" in done.stderr
