"""Alarms, their scores and the forecasts."""

import numpy as np
import pandas as pd
import pytest

from lane_departure.logs.features import FEATURES
from lane_departure.logs.fleet import gather, label_drives
from lane_departure.logs.settings import DriveSettings, Simulation
from lane_departure.logs.simulator import simulate_fleet
from lane_departure.warning import uncertainty
from lane_departure.warning.alarms import AlarmJudge, AlarmLogic
from lane_departure.warning.baselines import baseline_scores
from lane_departure.warning.forecast import score_forecasts
from lane_departure.warning.scores import score_warnings

SETTINGS = DriveSettings()
PLAIN = AlarmLogic()
TIME = np.arange(600) / 10


def course(departures=(), intended=(), drives=("a",)):
    """A minute of frames for each drive. The crossings are in the last drive."""
    frames = pd.concat(
        pd.DataFrame({"drive": name, "vehicle": "v", "time": TIME, "duration": 0.1})
        for name in drives
    )
    times = np.array([*departures, *intended], dtype=float)
    excursions = pd.DataFrame({"time": times, "departure": np.isin(times, departures)})
    return AlarmJudge(frames, excursions.assign(drive=drives[-1], vehicle="v"), SETTINGS)


def on(*spans):
    return np.any([(start - 0.01 < TIME) & (end + 0.01 > TIME) for start, end in spans], axis=0)


@pytest.mark.parametrize(
    ("span", "timely", "lead", "false"),
    [
        ((19.3, 19.9), True, 0.75, 0),
        ((19.7, 19.9), False, 0.35, 0),  # late
        ((18.3, 18.6), False, np.nan, 0),  # early, and off again
        ((17.0, 17.5), False, np.nan, 1),
        ((16.0, 19.9), True, 4.05, 1),  # staying on until a crossing comes is no excuse
        ((20.2, 21.0), False, np.nan, 1),
    ],
)
def test_an_alarm_is_judged_by_when_it_sounds(span, timely, lead, false):
    road = course(departures=[20.05])
    assert road.timely(on(span)).tolist() == [timely]
    assert road.lead_times(on(span))[0] == pytest.approx(lead, nan_ok=True)
    assert road.false_alarms(on(span)).sum() == false


def test_beeps_under_two_seconds_apart_are_one_false_alarm():
    assert TIME[course().false_alarms(on((5, 5.2), (7, 7.1), (9.2, 9.3)))].tolist() == [5, 9.2]


def test_an_alarm_that_never_stops_is_not_cheap():
    assert course().false_alarms(on((0, 60))).sum() == 12


def test_an_alarm_before_an_intended_crossing_is_neither_a_warning_nor_false():
    road = course(intended=[20.0])
    assert road.departures.empty
    assert not road.false_alarms(on((19, 19.5))).any()


def test_nothing_carries_over_from_one_drive_to_the_next():
    road = course(departures=[0.7], drives=("a", "b"))
    scores = np.r_[on((59, 60)), np.full(600, 0.4)]
    logic = AlarmLogic(smoothing=0.4, release=0.1)
    alarm = road.alarm(road.smooth(scores, logic), 0.5, logic)
    assert not alarm[600:].any()
    assert road.false_alarms(alarm).sum() == 1


def test_hysteresis_holds_an_alarm_but_never_starts_one():
    scores = np.r_[0.3, 0.6, 0.3, 0.2, 0.3, np.zeros(595)]
    assert np.flatnonzero(course().alarm(scores, 0.6, PLAIN)).tolist() == [1]
    assert np.flatnonzero(course().alarm(scores, 0.6, AlarmLogic(release=0.5))).tolist() == [1, 2]


def test_the_threshold_is_the_highest_that_reaches_the_share():
    road, scores = course(departures=[10, 20, 30, 40, 50]), np.zeros(600)
    scores[[93, 193, 293, 393, 493, 550]] = 0.9, 0.3, 0.7, 0.5, 0.1, 0.6
    assert [road.threshold_for(scores, PLAIN, share) for share in (0.6, 0.61, 1)] == [0.5, 0.3, 0.1]


def test_a_departure_that_no_frame_precedes_is_missed_and_does_not_force_the_alarm_on():
    road, scores = course(departures=[10, 70]), on((9.3, 9.3)) * 0.8
    assert road.threshold_for(scores, PLAIN, 1.0) == 0.8
    assert road.timely(scores > 0).tolist() == [True, False]


def test_perfect_scores_keep_their_exact_intervals():
    weights, ones = uncertainty.vehicle_weights(5, seed=0), np.ones(5)
    assert uncertainty.share_interval(ones, ones, weights)[1:] == pytest.approx((0.025**0.2, 1))
    assert uncertainty.rate_interval(0 * ones, ones, weights)[1:] == pytest.approx(
        (0, -np.log(0.025) / 5)
    )
    assert uncertainty.count_ratio_interval(0 * ones, ones, weights).high > 1


def test_false_alarms_that_come_from_one_vehicle_widen_the_interval():
    weights, hours = uncertainty.vehicle_weights(10, seed=0), np.ones(10)
    even = uncertainty.rate_interval(10 * hours, hours, weights)
    lumped = uncertainty.rate_interval(np.r_[100, np.zeros(9)], hours, weights)
    assert np.ptp(lumped[1:]) > 5 * np.ptp(even[1:])


@pytest.fixture(scope="module")
def fleet():
    """Synthetic drives of six vehicles, two of them for testing, and two made-up models."""
    samples = simulate_fleet(Simulation(vehicles=6, drives=1, duration=150))
    parts = {name: [table] for name, table in label_drives(samples, SETTINGS).items()}
    tables = gather(parts, SETTINGS)
    frames = tables["frames"]
    number = frames["vehicle"].str[-1].astype(int)
    rows = pd.DataFrame(
        {"row": frames.index + 1, "part": np.where(number > 4, "test", "validation")}
    )
    models = {
        "oracle": frames["departure"],
        "twin": baseline_scores(frames, 1.0)["tlc_kalman"]["tlc_filtered"],
        "majority": 0.02,
    }
    predictions = pd.concat(rows.assign(model=name, score=score) for name, score in models.items())
    split = rows.replace("validation", "train").assign(fold=number % 2)
    return tables | {"predictions": predictions, "split": split}


@pytest.fixture(scope="module")
def scored(fleet):
    return score_warnings(fleet, SETTINGS, seed=0)


def test_a_model_that_knows_the_labels_is_chosen_and_raises_no_false_alarm(scored):
    table = scored["warnings"].set_index(["model", "part"]).sort_index()
    assert set(table.query("chosen == 1").index.get_level_values("model")) == {"oracle"}
    assert table.loc["oracle", "false_alarms_per_hour"].tolist() == [0, 0]
    assert table.loc[("tlc", "validation"), "timely"] >= 0.6
    assert "majority" not in table.index


def test_the_baseline_is_treated_exactly_like_a_model_with_its_scores(scored):
    table = scored["warnings"].drop(columns="variant").set_index("model")
    assert table.loc["twin"].values.tolist() == table.loc["tlc_kalman"].values.tolist()


def test_the_headline_figures_follow_from_the_detailed_tables(scored):
    table = scored["warnings"].set_index(["model", "part"]).sort_index()
    totals = scored["warnings_by_vehicle"].groupby(["model", "part"]).sum(numeric_only=True)
    leads = scored["lead_times"].groupby(["model", "part"])
    np.testing.assert_allclose(
        table["false_alarms_per_hour"], totals["false_alarms"] / totals["hours"]
    )
    np.testing.assert_allclose(table["timely"], leads["timely"].mean())
    np.testing.assert_allclose(table["lead"], leads["lead"].median())


def test_the_test_vehicles_play_no_part_in_any_choice(fleet, scored):
    predictions, frames = fleet["predictions"].copy(), fleet["frames"].copy()
    predictions.loc[predictions["part"] == "test", "score"] = 0.0
    frames.loc[
        fleet["split"]["part"] == "test", frames.columns.str.contains("slope_|lateral_speed")
    ] = 1.0
    changed = score_warnings(fleet | {"predictions": predictions, "frames": frames}, SETTINGS, 0)
    choices = ["model", "threshold", "smoothing", "release", "variant", "chosen"]
    pd.testing.assert_frame_equal(changed["warnings"][choices], scored["warnings"][choices])
    assert not changed["warnings"]["timely"].equals(scored["warnings"]["timely"])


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
