"""What must hold of the gate on any driving, tried on synthetic drives whose truth is known.

1. Hiding never helps.
2. What is irrelevant changes nothing.
3. Nonsense never passes.
4. Sound systems pass.

The drives keep to what the gate may assume: a car moves sideways at no more than 1 m/s, departures
to one side are at least 2 s apart, and a drive's first and last rows are never hidden.
"""

import zlib
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from lane_departure.logs.sides import SIDES
from lane_departure.logs.simulation import faults
from lane_departure.logs.simulation.routes import TEST_SPEED, Route, Span
from lane_departure.logs.simulation.scenes import TEST_DRIFTS, road_drive, roughen, track_drive
from lane_departure.logs.simulation.sensor import Sensor
from support import warning_systems as systems
from support.gate import WARNING, Gate
from support.warning_systems import Alarm

SEED = 0  # Another gives other drives, noise and spans in every test.
ROW = 0.1  # s
ALL = {"standard": True, "timely": 0.95, "false_alarms_per_100km": 2}
ALL_MET = dict.fromkeys(ALL, "met")
OTHER_SIDE = {"left": "right", "right": "left"}


def seeded(name):
    return np.random.default_rng([SEED, zlib.crc32(name.encode())])


@pytest.fixture
def rng(request):
    return seeded(request.node.name)


def logged(drive, alarms, rng, rate=1 / ROW, noise=0.005):
    log = drive.log(Sensor(rate, noise=noise), rng)
    return log.assign(drive="a", **{WARNING: systems.signal(alarms, log["time"].to_numpy())})


def route_with_the_test(rng):
    """Return a route that has covered the regulation's test, and is back in mid-lane."""
    route = Route(rng)
    route.cruise(6)
    for side in SIDES:
        for drift in TEST_DRIFTS[1:]:
            route.run(side, drift)
            route.cruise(rng.uniform(6, 10))
    return route


# Systems with one flaw


class Flawed(NamedTuple):
    """The log of a system that just fails, so that hiding any one failure would let it pass."""

    log: pd.DataFrame
    required: dict
    """The requirements that it fails."""
    side: str
    events: list[Span]
    """Each failure: the time over the line, or that of the false alarm."""
    episode: Span
    """All the failures, from mid-lane to mid-lane."""


def fails_a_run(rng, side, ahead, fails_standard=True):
    """On one run beyond those of the test, it warns `ahead` s before the crossing, or never."""
    route = route_with_the_test(rng)
    start = route.now
    route.run(side, drift=0.35)
    episode = Span(start, route.now)
    route.cruise(8)
    drive = route.drive()
    alarms = systems.by_time(drive)[:-1]
    if ahead is not None:
        alarms.append(systems.by_time(drive, ahead, seconds=0.5)[-1])
    run = drive.departures().iloc[-1]
    required = {"timely": 4 / 5 + 0.01} | ({"standard": True} if fails_standard else {})
    events = [Span(run["time"], run["end"])]
    return Flawed(logged(drive, alarms, rng), required, side, events, episode)


def misses_darts(rng, side):
    """It is silent at three departures that are as brief and as close together as any can be."""
    route = route_with_the_test(rng)
    start = route.now
    route.drift_to(side, 0.3, drift=0.3)
    for _ in range(3):
        route.drift_to(side, -0.15, drift=0.95)
        route.hold(0.2)
        route.drift_to(side, 0.3, drift=0.95)
        route.hold(1.6)
    route.come_back()
    episode = Span(start, route.now)
    route.cruise(8)
    drive = route.drive()
    events = [Span(each.time, each.end) for each in drive.departures()[4:].itertuples()]
    log = logged(drive, systems.by_time(drive)[:4], rng)
    return Flawed(log, {"timely": 4 / 7 + 0.01}, side, events, episode)


def raises_false_alarms(rng, side, count, seconds):
    """It warns of every run, and then `count` times in mid-lane."""
    route = route_with_the_test(rng)
    starts = route.now + 3.5 * np.arange(count)
    route.cruise(20)
    drive = route.drive()
    events = [Span(start, start + seconds) for start in starts]
    alarms = systems.by_time(drive) + [Alarm(*event, side) for event in events]
    hundreds_of_km = route.now * TEST_SPEED / 100_000
    required = {"false_alarms_per_100km": (count - 0.1) / hundreds_of_km}
    episode = Span(events[0].start - 1, events[-1].end + 1)
    return Flawed(logged(drive, alarms, rng), required, side, events, episode)


FLAWS = {
    "silent_run": partial(fails_a_run, ahead=None),
    "late_run": partial(fails_a_run, ahead=-1.1),
    "short_lead": partial(fails_a_run, ahead=0.35, fails_standard=False),
    "silent_darts": misses_darts,
    "false_alarms": partial(raises_false_alarms, count=3, seconds=1.0),
    "false_blip": partial(raises_false_alarms, count=1, seconds=ROW),
}


@cache
def flawed(flaw):
    """Return a system with that flaw. Its gyro would make a bend of the straight road."""
    rng = seeded(flaw)
    system = FLAWS[flaw](rng, side=str(rng.choice(list(SIDES))))
    return system._replace(log=faults.bias_gyro(system.log, 1.9))


# 1. Hiding never helps

EVIDENCE = ["rows", "warning", "near_line", "both_lines"]
CIRCUMSTANCES = ["far_line", "confidence", "speed", "turn_signal", "curvature"]
AIMS = {
    "episode": lambda system: [system.episode],
    "events": lambda system: system.events,
    "onsets": lambda system: [Span(start - 0.8, start + 0.2) for start, _ in system.events],
}


def hide(log, what, spans, side="left"):
    if what == "rows":
        return faults.cut_rows(log, spans)
    columns = {
        "warning": [WARNING],
        "near_line": [side],
        "far_line": [OTHER_SIDE[side]],
        "both_lines": list(SIDES),
        "confidence": [f"confidence_{side}"],
    }
    return faults.blank(log, columns.get(what, [what]), spans)


def met_after_hiding(system, what, spans):
    return Gate.of(hide(system.log, what, spans, system.side)).met(**system.required)


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flawed_system_fails_on_the_whole_log(flaw):
    system = flawed(flaw)
    verdicts = Gate.of(system.log).verdicts(**system.required)
    assert verdicts == dict.fromkeys(system.required, "not_met")


@pytest.mark.parametrize(
    ("what", "aim"), [*product(["rows", "warning", "near_line"], AIMS), ("both_lines", "episode")]
)
@pytest.mark.parametrize("flaw", FLAWS)
def test_hiding_the_failures_never_helps(flaw, what, aim):
    system = flawed(flaw)
    assert not met_after_hiding(system, what, AIMS[aim](system))


@pytest.mark.parametrize("what", CIRCUMSTANCES)
@pytest.mark.parametrize("flaw", ["silent_run", "silent_darts", "false_alarms"])
def test_hiding_the_circumstances_of_the_failures_never_helps(flaw, what):
    system = flawed(flaw)
    start, end = system.episode
    assert not met_after_hiding(system, what, [Span(start - 3, end + 3)])


@pytest.mark.parametrize("example", range(2))
@pytest.mark.parametrize("what", EVIDENCE + CIRCUMSTANCES)
def test_hiding_at_random_never_helps(what, example, rng):
    """Spans last from one row to the whole drive, and every other one meets a failure."""
    system = flawed(str(rng.choice(list(FLAWS))))
    duration = system.log["time"].max()
    spans = []
    for number in range(rng.integers(1, 7)):
        seconds = np.exp(rng.uniform(np.log(ROW), np.log(duration)))
        event = system.events[rng.integers(len(system.events))]
        moment = rng.uniform(0, duration) if number % 2 else rng.uniform(*event)
        start = moment - seconds * rng.random()
        spans.append(Span(start, start + seconds))
    assert not met_after_hiding(system, what, spans), spans


@pytest.mark.parametrize("what", ["rows", "warning"])
@pytest.mark.parametrize("flaw", ["silent_run", "false_alarms"])
def test_hiding_all_but_single_rows_never_helps(flaw, what):
    system = flawed(flaw)
    spans = [Span(start, start + 4 * ROW) for start in np.arange(*system.episode, 5 * ROW)]
    assert not met_after_hiding(system, what, spans)


@pytest.mark.parametrize("what", ["rows", "warning", "both_lines"])
def test_hiding_the_calm_driving_never_helps_a_warning_that_is_always_on(what, rng):
    drive = track_drive(rng)
    departures = drive.departures()
    starts = [0, *(departures["end"] + 1)]
    ends = [*(departures["time"] - 1.5), np.inf]
    log = hide(logged(drive, systems.always_on(drive), rng), what, list(map(Span, starts, ends)))
    assert not Gate.of(log).met(**ALL)


@pytest.mark.parametrize("what", ["warning", "near_line", "rows"])
def test_hiding_a_whole_drive_never_helps(what, rng):
    good, bad = track_drive(rng), track_drive(rng)
    good_log = logged(good, systems.by_time(good), rng)
    bad_log = logged(bad, [Alarm(2, 3, "left")], rng).assign(drive="b")
    assert not Gate.of(pd.concat([good_log, hide(bad_log, what, [Span(0, np.inf)])])).met(**ALL)


@pytest.mark.parametrize("spans", [[], [Span(0, np.inf)]], ids=["known", "hidden"])
def test_runs_at_another_speed_do_not_make_up_the_test(spans, rng):
    drive = track_drive(rng)
    log = logged(drive, systems.by_time(drive), rng).assign(speed=120 / 3.6)
    assert not Gate.of(hide(log, "speed", spans)).met(standard=True)


@pytest.mark.parametrize(("flaw", "what"), [("false_blip", "warning"), ("silent_run", "near_line")])
def test_empty_cells_in_a_file_never_help(flaw, what, tmp_path):
    system = flawed(flaw)
    log = hide(system.log, what, system.events, system.side)
    assert not Gate.of_files([log], tmp_path).met(**system.required)


@pytest.mark.parametrize("readings_left", [2, 3, 5, 12])
@pytest.mark.parametrize("what", ["rows", "warning", "both_lines"])
def test_leaving_a_few_evenly_spaced_readings_never_helps(what, readings_left, rng):
    good, bad = track_drive(rng), track_drive(rng)
    good_log = logged(good, systems.by_time(good), rng)
    bad_log = logged(bad, [Alarm(2, 3, "left")], rng).assign(drive="b")
    kept = np.linspace(0, bad_log["time"].max(), readings_left).round(1)
    spans = list(map(Span, kept[:-1] + ROW / 2, kept[1:] - ROW / 2))
    assert not Gate.of(pd.concat([good_log, hide(bad_log, what, spans)])).met(**ALL)


@pytest.mark.parametrize("narrowing", [0.4, 0.5])
def test_hiding_a_line_where_the_lane_narrows_never_helps(narrowing, rng):
    route = route_with_the_test(rng)
    start = route.now
    route.drift_to("left", narrowing - 0.1, drift=0.2)
    route.hold(2)
    route.come_back()
    episode = Span(start, route.now)
    route.cruise(8)
    drive = route.drive()
    log = logged(drive, systems.by_time(drive), rng)
    log["left"] -= np.interp(log["time"], np.linspace(*episode, 4), [0, narrowing, narrowing, 0])
    assert Gate.of(log).verdicts(timely=0.9) == {"timely": "not_met"}
    assert not Gate.of(hide(log, "near_line", [episode])).met(timely=0.9)


@pytest.mark.parametrize("seconds", [2.3, 2.5, 2.8, 4])
@pytest.mark.parametrize("after_crossing", [0.3, 0.8])
def test_hiding_that_the_car_went_on_into_the_next_lane_never_helps(after_crossing, seconds, rng):
    route = route_with_the_test(rng)
    alarms = systems.by_time(route.drive())
    crossing = route.now + 3
    route.drift_to("left", -2.7, drift=0.3)
    route.hold(8)
    log = logged(route.drive(), alarms, rng)
    assert Gate.of(log).verdicts(standard=True) == {"standard": "not_met"}
    lost = Span(crossing + after_crossing, crossing + after_crossing + seconds)
    assert not Gate.of(hide(log, "both_lines", [lost])).met(standard=True)


@pytest.mark.parametrize("flaw", ["silent_run", "false_alarms"])
@pytest.mark.parametrize("change", range(2))
def test_cutting_a_change_of_a_switch_that_is_logged_on_change_never_helps(flaw, change):
    system = flawed(flaw)
    blinks = Span(system.episode.start - 9, system.episode.start - 8)
    log = system.log.assign(turn_signal=SIDES[system.side] * system.log["time"].between(*blinks))
    for switch in ("turn_signal", WARNING):
        log[switch] = log[switch].where(log[switch].diff() != 0)
    cut = Span(blinks[change] - 2 * ROW, blinks[change] + 2 * ROW)
    assert not Gate.of(hide(log, "rows", [cut])).met(**system.required)


@pytest.mark.parametrize("seconds", [0.5, 0.9, 3])
@pytest.mark.parametrize("depth", [0.37, 0.5])
def test_lines_that_freeze_at_the_deepest_point_never_help(depth, seconds, rng):
    route = route_with_the_test(rng)
    alarms = systems.by_time(route.drive())
    route.drift_to("left", -depth, drift=0.3)
    deepest = route.now
    route.come_back(drift=0.3)
    route.cruise(8)
    log = logged(route.drive(), alarms, rng)
    assert Gate.of(log).verdicts(standard=True) == {"standard": "not_met"}
    for side in SIDES:
        log = faults.frozen_line(log, side, [Span(deepest - seconds / 2, deepest + seconds / 2)])
    assert not Gate.of(log).met(standard=True)


@pytest.mark.parametrize("speed", [0, 10, 50])
@pytest.mark.parametrize("flaw", ["silent_run", "late_run", "false_blip"])
def test_a_stray_speed_excuses_nothing(flaw, speed):
    system = flawed(flaw)
    is_stray = (system.log["time"] - system.events[0].start).abs() < 0.25
    log = system.log.assign(speed=system.log["speed"].mask(is_stray, speed))
    assert not Gate.of(log).met(**system.required)


# 2. What is irrelevant changes nothing


def findings(gate):
    """Return all that must stay the same: the verdicts, and what came of each event."""
    return gate.verdicts(**ALL), gate.events[["side", "outcome"]].to_numpy().tolist()


@cache
def track_and_alarms(quality):
    """Return a drive that ends with a run on a bend, and a "sound" or a "bad" system's alarms."""
    route = route_with_the_test(seeded(quality))
    route.run("left", drift=0.2)
    route.cruise(6)
    with route.bend(0.002):
        route.cruise(4)
        route.run("right", drift=0.3)
        route.cruise(4)
    route.cruise(6)
    drive = route.drive()
    alarms = systems.by_time(drive)
    if quality == "bad":
        alarms[4] = Alarm(2, 3, "right")  # It misses the run to the left, and warns in mid-lane.
    return drive, alarms


def track_log(quality, rate=1 / ROW):
    return logged(*track_and_alarms(quality), seeded(quality), rate)


@cache
def plain_findings(quality):
    found = findings(Gate.of(track_log(quality)))
    assert found[0] == dict.fromkeys(ALL, "met" if quality == "sound" else "not_met")
    return found


qualities = pytest.mark.parametrize("quality", ["sound", "bad"])


@qualities
def test_another_systems_column_changes_nothing(quality):
    log = track_log(quality)
    drive, _ = track_and_alarms(quality)
    log["warning:other"] = systems.signal(systems.alternating(drive, 1.7), log["time"].to_numpy())
    log = faults.blank(log, ["warning:other"], [Span(10, 50)])
    assert findings(Gate.of(log)) == plain_findings(quality)


def test_a_drive_without_the_warning_counts_the_same_whatever_else_it_logs(rng):
    unlogged = logged(track_drive(rng), [], rng).assign(drive="b").drop(columns=WARNING)
    logs_another = unlogged.assign(**{"warning:other": 0.0})
    plain, with_another = (
        Gate.of(pd.concat([track_log("sound"), log])).table(**ALL)
        for log in (unlogged, logs_another)
    )
    pd.testing.assert_frame_equal(with_another, plain)


@qualities
@pytest.mark.parametrize("bias", [-2, 2])
def test_a_gyros_bias_changes_nothing(quality, bias):
    log = faults.bias_gyro(track_log(quality), bias)
    assert findings(Gate.of(log)) == plain_findings(quality)


@qualities
def test_a_gyros_bias_changes_nothing_where_no_curvature_is_logged(quality, rng):
    log = track_log(quality).drop(columns="curvature")
    expected = findings(Gate.of(log))
    for bias in (-2, rng.uniform(-2, 2), 2):
        assert findings(Gate.of(faults.bias_gyro(log, bias))) == expected, bias


@qualities
@pytest.mark.parametrize("rate", [25, 100])
def test_the_sample_rate_changes_nothing(quality, rate):
    assert findings(Gate.of(track_log(quality, rate))) == plain_findings(quality)


@qualities
def test_how_a_drive_is_cut_into_files_changes_nothing(quality, rng, tmp_path):
    """The cuts fall at a crossing, within an alarm and at random, and the files are shuffled."""
    log = track_log(quality)
    drive, alarms = track_and_alarms(quality)
    crossing = drive.departures()["time"][4]
    cuts = sorted([crossing, alarms[4].start + 0.3, *rng.uniform(10, log["time"].max() - 5, 2)])
    parts = [part for _, part in log.groupby(np.searchsorted(cuts, log["time"]))]
    shuffled = [parts[position] for position in rng.permutation(len(parts))]
    whole = Gate.of_files([log], tmp_path / "whole")
    cut = Gate.of_files(shuffled, tmp_path / "cut")
    assert findings(cut) == plain_findings(quality)
    pd.testing.assert_frame_equal(cut.table(**ALL), whole.table(**ALL))


# 3. Nonsense never passes


def met_by_nonsense(drive, alarms, rng):
    gate = Gate.of(logged(drive, alarms, rng))
    return gate.met(standard=True, timely=0.9) | gate.met(timely=0.3)


@pytest.mark.parametrize("lane_width", [3.6, 2.6])
@pytest.mark.parametrize(
    "system",
    [systems.silent, systems.always_on, partial(systems.alternating, period=ROW)],
    ids=["silent", "always_on", "alternating_each_row"],
)
def test_a_warning_that_never_varies_does_not_pass(system, lane_width, rng):
    drive = track_drive(rng, lane_width=lane_width)
    assert not met_by_nonsense(drive, system(drive), rng)


@pytest.mark.parametrize("period", [0.3, 1, 2.5, 5, 15])
@pytest.mark.parametrize(
    ("system", "duties"),
    [
        (systems.on_a_timer, (0.02, 0.3)),
        (systems.on_a_timer, (0.3, 0.98)),
        (systems.alternating, (0.1, 1)),
    ],
    ids=["brief", "long", "alternating"],
)
def test_a_warning_on_a_timer_does_not_pass(system, duties, period, rng):
    drive = track_drive(rng, lane_width=rng.choice([2.6, 3.2, 3.6]))
    timer = {
        "period": period * rng.uniform(0.8, 1.25),
        "duty": rng.uniform(*duties),
        "phase": rng.random(),
    }
    assert not met_by_nonsense(drive, system(drive, **timer), rng), timer


@pytest.mark.parametrize("hysteresis", [0.06, 0.1, 0.3])
def test_a_warning_that_is_always_on_for_the_nearer_line_does_not_pass(hysteresis, rng):
    """It starts on every approach, and never in mid-lane. But it sounds there all the time."""
    route = Route(rng)
    for drift in TEST_DRIFTS:
        for side in SIDES:
            route.cruise(rng.uniform(6, 10))
            route.run(side, drift)
    route.cruise(8)
    log = logged(route.drive(), [], rng)
    offset = (log["right"] - log["left"]) / 2
    nearer = np.select([offset > hysteresis, offset < -hysteresis], list(SIDES.values()), np.nan)
    log[WARNING] = pd.Series(nearer).ffill().fillna(SIDES["right"]).to_numpy()
    gate = Gate.of(log)
    assert not gate.met(standard=True, timely=0.9) | gate.met(timely=0.3)


# 4. Sound systems pass

TRACKS = {
    "plain": {},
    "narrow_lane": {"lane_width": 2.7},
    "slow_drifts": {"drifts": (0.05, 0.12, 0.2)},
    "slow_returns": {"drifts": (0.2, 0.4), "drift_back": 0.05},
    "turning_back_early": {"depth": 0.2},
}


@pytest.mark.parametrize("track", TRACKS)
@pytest.mark.parametrize("system", systems.SOUND)
def test_a_sound_system_passes(system, track, rng):
    drive = track_drive(rng, **TRACKS[track])
    gate = Gate.of(logged(drive, system(drive), rng))
    assert gate.verdicts(**ALL) == ALL_MET
    for name, limit in ALL.items():
        assert gate.verdicts(**{name: limit}) == {name: "met"}


LINE_FAULTS = {
    "lost": lambda log, side, spans, rng: faults.blank(log, [side], spans),
    "unsure": faults.unsure_line,
    "exit": lambda log, side, spans, rng: faults.pass_exits(log, side, spans),
    "frozen": lambda log, side, spans, rng: faults.frozen_line(log, side, spans),
}


@pytest.mark.parametrize("fault", ["lost", "unsure", "exit"])
def test_a_sound_system_passes_if_one_line_shows_the_car_in_mid_lane(fault, rng):
    drive = track_drive(rng)
    spans = [Span(start + 1.5, end - 1.5) for start, end in drive.cruises[1:-1]]
    log = LINE_FAULTS[fault](logged(drive, systems.by_time(drive), rng), "right", spans, rng)
    assert Gate.of(log).verdicts(**ALL) == ALL_MET


@pytest.mark.parametrize("lines_need", [4.0, 5.0, 5.5])
def test_a_sound_system_passes_if_the_tracker_rests_while_the_car_is_slow(lines_need, rng):
    route = route_with_the_test(rng)
    route.change_speed(0)
    route.cruise(5)
    route.change_speed(TEST_SPEED)
    drive = route.drive()
    log = logged(drive, systems.by_time(drive), rng)
    log.loc[log["speed"] < lines_need, list(SIDES)] = np.nan
    assert Gate.of(log).verdicts(**ALL) == ALL_MET


@pytest.mark.parametrize("lane_width", [2.6, 3.0, 3.6])
def test_a_warning_by_position_is_in_time_even_if_the_car_lingers_in_its_zone(lane_width, rng):
    route = Route(rng, lane_width)
    zone = (lane_width - 1.8) / 2 - 0.12
    for side in [*SIDES] * 2:
        route.cruise(10, sway=0.02)
        route.drift_to(side, zone - 0.02, drift=0.2)
        route.hold(rng.uniform(3, 20))
        route.run(side, drift=0.3)
    route.cruise(10, sway=0.02)
    log = logged(route.drive(), [], rng, noise=0.002)
    log[WARNING] = sum(bit * (log[side] - 0.9 < zone) for side, bit in SIDES.items()).astype(float)
    assert Gate.of(log).departures["outcome"].tolist() == ["timely"] * 4


def rough_log(system, lane_widths, rng):
    """Return ten minutes of rough driving for each of the `lane_widths`."""
    logs = []
    for number, lane_width in enumerate(lane_widths):
        drive = road_drive(rng, 600, lane_width)
        log = roughen(logged(drive, system(drive), rng, noise=0.01), drive, rng)
        logs.append(log.assign(drive=f"road_{number}"))
    return pd.concat(logs)


def test_a_sound_system_passes_on_an_hour_of_rough_driving_with_a_stated_coverage(rng):
    gate = Gate.of(rough_log(systems.by_time, [3.0, 3.25, 3.5, 3.5, 3.6, 3.75], rng))
    assert gate.verdicts(**ALL, coverage=0.8) == ALL_MET | {"coverage": "met"}
    assert gate.verdicts(**ALL, coverage=0.999)["coverage"] != "met"
    assert not gate.met(standard=True)  # Without it, the gaps count against the system.


def test_a_stated_coverage_does_not_let_nonsense_pass(rng):
    gate = Gate.of(rough_log(partial(systems.on_a_timer, period=2.5, duty=0.1), [3.5], rng))
    verdicts = gate.verdicts(standard=True, timely=0.3, coverage=0.5)
    assert "met" not in (verdicts["standard"], verdicts["timely"])


# The events, against the true path


def assert_finds_the_departures(gate, drive):
    truth = drive.departures()
    assert gate.departures["side"].tolist() == truth["side"].tolist()
    assert gate.departures["time"].tolist() == pytest.approx(truth["time"].tolist(), abs=0.2)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("fault", LINE_FAULTS)
def test_a_departure_over_a_visible_line_is_found_whatever_the_other_does(fault, side, rng):
    drive = track_drive(rng)
    departures = drive.departures().query("side == @side").itertuples()
    spans = [
        Span(each.time - rng.uniform(0.5, 5), each.end + rng.uniform(0, 3)) for each in departures
    ]
    log = LINE_FAULTS[fault](logged(drive, [], rng), OTHER_SIDE[side], spans, rng)
    assert_finds_the_departures(Gate.of(log), drive)


def test_departures_are_found_on_a_road_with_one_line(rng):
    route = Route(rng)
    for drift in TEST_DRIFTS:
        route.cruise(8)
        route.run("left", drift)
    route.cruise(8)
    drive = route.drive()
    log = faults.blank(logged(drive, [], rng), ["right"], [Span(0, np.inf)])
    assert_finds_the_departures(Gate.of(log), drive)


@pytest.mark.parametrize(("side", "confidence"), [("left", 0), ("right", 0), ("left", 0.3)])
def test_an_unsure_line_invents_no_departure(side, confidence, rng):
    route = route_with_the_test(rng)
    unsure = Span(route.now, route.now + 120)
    route.cruise(125)
    drive = route.drive()
    log = faults.unsure_line(logged(drive, [], rng), side, [unsure], rng, confidence)
    assert_finds_the_departures(Gate.of(log), drive)


@pytest.mark.parametrize("seconds", [3, 30])
@pytest.mark.parametrize("margin", [0.02, 0.04, 0.1])
def test_the_car_departs_again_after_riding_the_line(margin, seconds, rng):
    route = Route(rng)
    for side in SIDES:
        route.cruise(8)
        route.ride_the_line(side, margin, seconds)
    route.cruise(8)
    drive = route.drive()
    gate = Gate.of(logged(drive, systems.by_time(drive)[::2], rng))
    assert_finds_the_departures(gate, drive)
    assert gate.departures["outcome"].tolist() == ["timely", "missed"] * 2


@pytest.mark.parametrize("drift", [0.02, 0.05, 0.15])
@pytest.mark.parametrize("system", [systems.by_position, systems.held_on, systems.beeping])
def test_a_warning_at_any_drift_is_its_departures_and_never_false(system, drift, rng):
    drive = track_drive(rng, drifts=[drift], depth=0.2, drift_back=rng.choice([drift, 0.4]))
    gate = Gate.of(logged(drive, system(drive), rng))
    assert gate.events["outcome"].tolist() == ["timely"] * 2
