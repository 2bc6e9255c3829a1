"""Alarms, their scores and the forecasts."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lane_departure.warning.training import fit_least_margin, try_systems

from lane_departure.core.rows import TEST_FOLD
from lane_departure.logs.features import FEATURES
from lane_departure.logs.frames import gather, label_drives
from lane_departure.logs.settings import DriveSettings, Simulation
from lane_departure.logs.simulator import simulate_drive, simulate_fleet
from lane_departure.warning.alarms import AlarmLogic, System
from lane_departure.warning.curves import NEVER
from lane_departure.warning.forecast import score_forecasts
from lane_departure.warning.least_margin import LEAST_MARGIN
from lane_departure.warning.rules import RULES
from lane_departure.warning.scores import warning_tables
from lane_departure.warning.standard import drift_test
from lane_departure.warning.trials import Driving
from lane_departure.warning.uncertainty import Resampler, Tally

SETTINGS = DriveSettings()
TIME = np.arange(600) / 10
KNOWN = [name for name in FEATURES if name != "heading"]


def road(departures=(), intended=(), drives=("a",), lost=(99, 99)):
    """A minute of frames for each drive. The crossings are in the last, and take a second."""
    time = TIME[(lost[0] > TIME) | (lost[1] < TIME)]
    calm = {"margin_left": 0.9, "margin_right": 0.9, "side": 1, "lateral_speed": 0, "speed": 20}
    live = {"duration": 0.1, "on_duty": True, "signalling": False, "vehicle": "v"}
    since = np.where(time > lost[1], lost[1], 0.0)
    frames = pd.concat(
        pd.DataFrame({"drive": name, "time": time, "since": since} | calm | live) for name in drives
    )
    times = np.array([*departures, *intended], dtype=float)
    departs = np.isin(times, departures)
    excursions = {"time": times, "end": times + 1, "departure": departs, "intended": ~departs}
    return Driving(frames, pd.DataFrame(excursions).assign(drive=drives[-1]), SETTINGS, seed=0)


def judged(driving, *spans):
    time = driving.stream.frames["time"].to_numpy()
    on = np.any([(start - 0.01 < time) & (end + 0.01 > time) for start, end in spans], axis=0)
    return driving.judge.outcomes(driving.stream.spans(on))


@pytest.mark.parametrize(
    ("span", "timely", "lead", "false"),
    [
        ((19.3, 19.9), True, 0.75, 0),
        ((19.7, 19.9), False, 0.35, 0),  # late
        ((20.2, 21.0), False, -0.15, 0),  # beyond the line
        ((18.3, 18.6), False, np.nan, 0),  # early, and off again
        ((17.0, 17.5), False, np.nan, 1),
        ((16.0, 19.9), False, np.nan, 1),  # staying on until a crossing comes gains nothing
        ((21.5, 22.0), False, np.nan, 1),
    ],
)
def test_an_alarm_is_judged_by_when_it_begins(span, timely, lead, false):
    driving = road(departures=[20.05])
    outcomes = judged(driving, span)
    assert driving.judge.timely(outcomes.leads).tolist() == [timely]
    assert outcomes.leads[0] == pytest.approx(lead, nan_ok=True)
    assert len(outcomes.false_onsets) == false


def test_beeps_under_two_seconds_apart_are_one_false_alarm():
    onsets = judged(road(), (5, 5.2), (7, 7.1), (9.2, 9.3)).false_onsets
    assert np.diff(onsets) == pytest.approx([4.2])


def test_an_alarm_that_never_stops_is_not_cheap():
    assert len(judged(road(), (0, 60)).false_onsets) == 12


def test_alarms_that_are_excused_or_cannot_be_verified_are_counted_apart():
    outcomes = judged(road(intended=[20.0], lost=(40, 45)), (10, 11), (19, 19.5), (39, 39.5))
    assert outcomes.kinds.tolist() == ["false_alarm", "excused", "unverifiable"]


def test_nothing_carries_over_from_one_drive_to_the_next():
    stream = road(drives=("a", "b")).stream
    scores = stream.smooth(np.r_[TIME > 59, np.full(600, 0.4)], 0.4)
    assert np.flatnonzero(stream.alarm(scores, 0.5, release=0.1)).max() == 599


def test_hysteresis_holds_an_alarm_but_never_starts_one():
    scores, stream = np.r_[0.3, 0.6, 0.3, 0.2, 0.3, np.zeros(595)], road().stream
    assert np.flatnonzero(stream.alarm(scores, 0.6, release=1)).tolist() == [1]
    assert np.flatnonzero(stream.alarm(scores, 0.6, release=0.5)).tolist() == [1, 2]


def test_perfect_counts_keep_their_exact_intervals():
    ones = np.ones(5)
    resampler = Resampler(np.arange(5), ones, seed=0)
    assert resampler.share(ones)[1:] == pytest.approx((0.025**0.2, 1))
    assert resampler.rate(0 * ones, ones)[1:] == pytest.approx((0, -np.log(0.025) / 5))


def test_false_alarms_that_come_from_one_vehicle_widen_the_interval():
    hours = np.ones(10)
    resampler = Resampler(np.arange(10), hours, seed=0)
    even, lumped = (resampler.rate(n, hours) for n in (10 * hours, np.r_[100, np.zeros(9)]))
    assert np.ptp(lumped[1:]) > 5 * np.ptp(even[1:])


@pytest.mark.parametrize(("vehicles", "claims"), [(2, False), (6, True)])
def test_vehicles_that_agree_by_luck_give_no_interval_of_no_width(vehicles, claims):
    departures = np.full(vehicles, 10.0)
    one, other = (
        Tally(np.outer(departures, [0, 1]), np.outer(departures, [0, n])) for n in (0.85, 1)
    )
    _, ratio = Resampler(np.arange(vehicles), departures, seed=0).ratio(one, other, 0.6)
    assert ratio.value == pytest.approx(0.85, abs=0.01)
    assert ratio.high - ratio.low > 0.1 if claims else np.isnan(ratio.high)


def labelled(samples):
    return label_drives(samples.astype({"turn_signal": float}), SETTINGS, {})


@pytest.fixture(scope="module")
def fleet():
    """Synthetic drives of six vehicles, two for testing, and a car that warns 0.3 m early."""
    samples = simulate_fleet(Simulation(vehicles=6, drives=1, duration=240))
    samples["warning:stock"] = (samples[["left", "right"]].min(axis=1) < 1.2) * 1.0
    drives = samples.groupby(["drive", "vehicle"]).size().reset_index()
    parts = {name: [table] for name, table in labelled(samples).items()}
    tables = gather(parts, drives.assign(copy_of="", seconds=240), "vehicle")
    number = np.arange(1, 7)
    folds = pd.DataFrame(
        {"vehicle": drives["vehicle"], "fold": np.where(number > 4, TEST_FOLD, 1 + number % 2)}
    )
    split = tables["frames"][["row", "vehicle"]].merge(folds).drop(columns="vehicle")
    split["part"] = np.where(split["fold"] == TEST_FOLD, "test", "train")
    return tables | {"vehicle_split": folds, "split": split}


def trained(tables):
    tracks = tables["tracks"].merge(tables["vehicle_split"])
    models = {LEAST_MARGIN: fit_least_margin(tracks, KNOWN, seed=0)}
    return try_systems(tables, models, SETTINGS, seed=0)


@pytest.fixture(scope="module")
def trials(fleet):
    return trained(fleet)


@pytest.fixture(scope="module")
def systems(trials):
    return [trial.system for trial in trials["test"] if trial.system]


@pytest.fixture(scope="module")
def scored(fleet, trials):
    return warning_tables(trials, fleet["vehicles"], SETTINGS)


def test_every_system_is_scored_and_one_is_recommended(scored):
    table = scored["warnings"].query("part == 'validation'").set_index("model")
    assert list(table.index) == [LEAST_MARGIN, *RULES, "stock"]
    assert table["chosen"].sum() == 1
    assert (table.loc[["tlc", "future_offset", LEAST_MARGIN], "timely"] >= 0.6).all()
    assert table["ratio"]["tlc"] == 1


def test_a_model_is_recommended_only_if_it_measurably_beats_the_best_rule(scored):
    table = scored["warnings"].query("part == 'validation'").set_index("model")
    rule = table.query("best_of_kind == 1 and kind == 'rule'").index[0]
    pair = "part == 'validation' and model == @LEAST_MARGIN and against == @rule"
    wins = scored["warning_comparisons"].query(pair)["verdict"].item() == "fewer"
    assert table["chosen"].idxmax() == (LEAST_MARGIN if wins else rule)


def test_the_logged_system_came_on_where_it_was_built_to(scored):
    own = scored["events"].query("model == 'stock' and outcome in ('timely', 'late')")
    assert len(own) > 10
    assert own["margin_at_onset"].median() == pytest.approx(0.28, abs=0.03)


def test_the_events_add_up_to_the_warnings(scored):
    table = scored["warnings"].set_index(["model", "part"]).sort_index()
    events = scored["events"]
    counts = pd.crosstab([events["model"], events["part"]], events["outcome"])
    counts = counts.rename(columns={"false_alarm": "false_alarms"})
    for name in ("late", "missed", "false_alarms", "excused", "unverifiable"):
        assert counts.get(name, 0 * table[name]).tolist() == table[name].tolist()
    np.testing.assert_allclose(counts["timely"], table["timely"] * table["departures"])
    assert (counts.sum(axis=1) - table["missed"]).tolist() == table["alarms"].tolist()
    np.testing.assert_allclose(
        table["false_alarms_per_hour"] * table["hours"], counts["false_alarms"]
    )
    np.testing.assert_allclose(
        table["lead"], events.groupby(["model", "part"])["lead"].median(), atol=1e-3
    )
    by_side = scored["warning_breakdown"].query("factor == 'side'").groupby(["model", "part"])
    assert by_side["false_alarms"].sum().tolist() == table["false_alarms"].tolist()


def test_the_test_vehicles_play_no_part_in_any_choice(fleet, scored):
    tracks = fleet["tracks"].copy()
    spoilt = tracks.columns.str.contains("slope|lateral_speed|least_margin")
    tracks.loc[tracks["vehicle"] > "synthetic-04", spoilt] = 1.0
    changed = warning_tables(trained(fleet | {"tracks": tracks}), fleet["vehicles"], SETTINGS)
    choices = ["model", "threshold", "smoothing", "release", "constant", "chosen"]
    pd.testing.assert_frame_equal(changed["warnings"][choices], scored["warnings"][choices])
    assert not changed["warnings"]["timely"].equals(scored["warnings"]["timely"])


@settings(max_examples=10)
@given(st.integers(0, 1000), st.floats(10, 85), st.sampled_from([10, 33]))
def test_cutting_a_log_short_changes_no_earlier_alarm(systems, seed, now, rate):
    samples = simulate_drive(Simulation(seed=seed, rate=rate))
    whole, cut = (
        Driving(found["frames"], found["excursions"], SETTINGS, seed=0).stream
        for found in map(labelled, (samples, samples[samples["time"] <= now]))
    )
    earlier = whole.frames["time"] <= now
    assert whole.frames["time"][earlier].tolist() == cut.frames["time"].tolist()
    for system in systems:
        ours, theirs = (system.alarm(each, system.scores(each)) for each in (whole, cut))
        assert ours[earlier].tolist() == theirs.tolist()


def test_even_a_system_that_never_scores_warns_by_the_line(systems):
    silent = replace(systems[0], name="silent", threshold=NEVER)
    table = drift_test([*systems, silent], SETTINGS)
    assert len(table) == 30 * (len(systems) + 1)
    assert (table["margin_at_onset"] > -0.02).all()
    assert table.query("model == 'silent'")["margin_at_onset"].max() < 0.06


def test_a_rule_comes_on_where_its_formula_says():
    rule = System("margin", "m", logic=AlarmLogic(), threshold=0.1)
    margins = drift_test([rule], SETTINGS)["margin_at_onset"]
    assert margins.between(rule.in_own_unit(0.1) - 0.051, rule.in_own_unit(0.1) + 0.001).all()


def forecasts(fleet, tracks):
    table = score_forecasts(tracks, fleet["frames"], fleet["split"], horizon=1.0, seed=0)
    return table.set_index(["part", "model"]).sort_index()


def test_the_error_of_persistence_is_the_change_in_offset_and_the_learners_beat_it(fleet):
    table = forecasts(fleet, fleet["tracks"]).loc["test"]
    test = fleet["tracks"].query("vehicle > 'synthetic-04'")
    position = test["margin_right"] - test["margin_left"]
    change = (position.shift(-10) - position)[test["offset_ahead"].notna()] / 2
    expected = [np.sqrt((change**2).mean()), change.abs().mean()]
    assert table.loc["persistence", ["rmse", "mae"]].tolist() == pytest.approx(expected, rel=0.03)
    assert (table.loc[["ridge", "boosting"], "ratio"] < 0.8).all()


def test_forecasts_learn_nothing_from_the_test_vehicles(fleet):
    tracks = fleet["tracks"].copy()
    tracks.loc[tracks["vehicle"] > "synthetic-04", [*FEATURES, "offset_ahead"]] *= 1000
    pd.testing.assert_frame_equal(
        *(forecasts(fleet, t).loc["validation"] for t in (tracks, fleet["tracks"]))
    )
