"""Cleaning, crossings, labels and features, on drives whose truth is known."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lane_departure.core.contracts import ROW_STATUSES
from lane_departure.logs.drives.features import FEATURES, features
from lane_departure.logs.drives.preparation import prepare_drive
from lane_departure.logs.fleet.cleaning import label_drives
from lane_departure.logs.recordings.reading import drives_in
from lane_departure.logs.settings import DriveSettings, Simulation
from lane_departure.logs.simulation.simulator import simulate_drive
from lane_departure.logs.units import UNITS

DEFAULTS = DriveSettings()
few_examples = settings(max_examples=15)

# In a lane of 3.6 m, a car of 1.8 m touches a line at an offset of 0.9 m: here at 13 s.
DRIFT = {0: 0.1, 10: 0, 14: 1.2, 18: 0, 25: 0.1}


def drive(path=DRIFT, rate=10, **columns):
    """Samples of a car whose offset to the left runs straight between the points of `path`."""
    time = np.arange(max(path) * rate) / rate
    offset = (np.interp(time, list(path), list(path.values())) + 1.8) % 3.6 - 1.8
    samples = pd.DataFrame(dict.fromkeys(UNITS, np.nan), index=range(len(time)))
    known = {"time": time, "left": 1.8 - offset, "right": 1.8 + offset, "speed": 20.0}
    return samples.assign(drive="a", vehicle="v", **known | columns)


def during(samples, start, end):
    return samples["time"].between(start, end, inclusive="left")


def prepared(samples, options=DEFAULTS):
    ((name, _, logged),) = drives_in(samples)
    (whole,) = prepare_drive(name, logged, options)
    return whole


def label_drive(samples, options):
    found = prepared(samples, options)
    fate = pd.Series(np.take(ROW_STATUSES, found.fates), found.camera.samples["row"]).sort_index()
    frames = label_drives(samples, options)["frames"].set_index("row")
    return SimpleNamespace(excursions=pd.DataFrame(found.excursions), frames=frames, fate=fate)


def crossings(samples, options=DEFAULTS):
    found = label_drive(samples, options).excursions
    return found[found["counted"]].reset_index(drop=True)


def positive_times(samples, options=DEFAULTS):
    frames = label_drive(samples, options).frames
    return frames.loc[frames["used"] & (frames["departure"] == 1), "time"]


def features_of(samples):
    track = prepared(samples).camera.tracked
    return pd.DataFrame(features(track, np.ones(len(track["row"]), dtype=bool)), track["row"])


@pytest.mark.parametrize("rate", [2, 7, 10, 25, 100])
@pytest.mark.parametrize(("sign", "side"), [(1, "left"), (-1, "right")])
def test_a_crossing_has_its_true_time_and_side_at_any_rate(rate, sign, side):
    found = crossings(drive({time: sign * offset for time, offset in DRIFT.items()}, rate))
    assert found["side"].tolist() == [side]
    assert found["time"][0] == pytest.approx(13)


def test_a_wider_vehicle_crosses_sooner():
    assert crossings(drive(), DriveSettings(vehicle_width=2.4))["time"][0] == pytest.approx(12)


@pytest.mark.parametrize("horizon", [0.5, 1, 2])
def test_the_frames_within_the_horizon_before_a_crossing_are_departures(horizon):
    samples = drive()
    samples["time"] += 0.001 * np.sin(np.arange(len(samples)))
    samples[["left", "right"]] += [-0.015, 0.015]  # The crossing falls between samples, at 12.95 s.
    times = positive_times(samples, DriveSettings(horizon=horizon))
    assert times.tolist() == pytest.approx(np.arange(13 - horizon, 12.95, 0.1), abs=0.002)


@pytest.mark.parametrize("vehicle", [1, 2, 3])
def test_one_drive_at_10_and_100_hz_gives_the_same_crossings_frames_and_features(vehicle):
    slow, fast = (
        label_drive(simulate_drive(Simulation(duration=180, rate=rate), vehicle), DEFAULTS)
        for rate in (10, 100)
    )
    ours, theirs = (each.excursions[each.excursions["counted"]] for each in (slow, fast))
    assert len(ours) >= 3
    for column in ("side", "signalled"):
        assert ours[column].tolist() == theirs[column].tolist()
    assert ours["time"].tolist() == pytest.approx(theirs["time"].tolist(), abs=0.05)
    both = slow.frames[slow.frames["used"]].merge(fast.frames[fast.frames["used"]], on="time")
    assert fast.frames["used"].sum() == pytest.approx(slow.frames["used"].sum(), rel=0.02)
    for name in ("lateral_speed", "near_line_slope", "tracker_noise", "steering"):
        assert (both[f"{name}_x"] - both[f"{name}_y"]).abs().median() < 0.15 * both[
            f"{name}_x"
        ].std()


def test_a_touch_of_the_line_too_brief_to_trust_is_no_crossing():
    assert crossings(drive({0: 0, 10: 0.8, 10.1: 0.95, 10.2: 0.8, 20: 0}, rate=100)).empty


def test_wobbling_along_the_line_is_one_crossing():
    path = {0: 0, 10: 0.8, 10.5: 1.0, 11: 1.0, 11.3: 0.8, 11.6: 1.0, 12.5: 1.0, 15: 0, 20: 0.1}
    assert crossings(drive(path))["time"].tolist() == pytest.approx([10.25])


@pytest.mark.parametrize("rate", [2, 10, 100])
def test_the_jump_at_a_lane_change_is_neither_a_second_crossing_nor_a_swerve(rate):
    samples = drive({0: 0.1, 5: 0, 11: 3.6, 20: 3.7}, rate)
    assert crossings(samples)["side"].tolist() == ["left"]
    assert features_of(samples)[["lateral_speed", "near_line_slope"]].abs().max().max() < 0.8


def test_a_tracker_that_leaps_over_the_line_gives_no_crossing():
    samples = drive({0: 0, 20: 0.2})
    samples.loc[during(samples, 10, 12), ["left", "right"]] += [-1.2, 1.2]
    assert crossings(samples).empty


def test_a_signalled_crossing_is_intended_unless_the_settings_say_otherwise():
    samples = drive()
    samples["turn_signal"] = during(samples, 9, 9.4) * 3.0  # one blink, 3.7 s before
    assert crossings(samples)[["signalled", "departure"]].values.tolist() == [[True, False]]
    assert positive_times(samples).empty
    assert len(positive_times(samples, DriveSettings(signalled="departure"))) >= 10
    assert crossings(samples, DriveSettings(signal_memory=3))["departure"].all()


def test_frames_before_a_late_signal_are_not_called_safe():
    samples = drive()
    samples["turn_signal"] = during(samples, 12.8, 14) * 1.0
    assert set(label_drive(samples, DEFAULTS).fate[during(samples, 12.1, 12.8)]) == {"signalled"}


@pytest.mark.parametrize(
    ("fate", "fault"),
    [
        ("no_time", {"time": np.nan}),
        ("line_lost", {"left": np.nan, "right": np.nan}),
        ("low_confidence", {"confidence_left": 0.2, "confidence_right": 0.3}),
        ("lane_width", {"right": 0.1}),
        ("no_speed", {"speed": np.nan}),
        ("slow", {"speed": 4.0}),
    ],
)
def test_each_fault_is_named_and_the_second_before_it_is_not_called_safe(fate, fault):
    samples = drive().assign(confidence_left=1.0, confidence_right=1.0)
    faulty = during(samples, 4, 6)
    before = during(samples, 3, 4)
    after = during(samples, 6, 6.5)
    samples.loc[faulty, list(fault)] = list(fault.values())
    fates = label_drive(samples, DriveSettings(cleaning={"max_age": 0})).fate
    assert set(fates[faulty]) == {fate}
    assert set(fates[before]) == {"outcome_unknown"}
    assert set(fates[after]) == {"settling"}


@pytest.mark.parametrize("rate", [10, 100])
def test_lines_count_as_frozen_after_a_second_at_any_rate(rate):
    samples = drive({0: 0, 5: 0.3, 9: 0.3, 15: 0}, rate)
    frozen = samples["time"][label_drive(samples, DEFAULTS).fate == "frozen"]
    assert (frozen.min(), frozen.max()) == pytest.approx((6, 9))


def test_a_dropout_loses_no_crossing_and_a_long_one_leaves_it_in_doubt():
    samples = drive(rate=100)
    for start, end in ((12.8, 13.1), (12, 13.5)):
        assert crossings(samples[~during(samples, start, end)])["time"][0] == pytest.approx(13)
    found = label_drive(samples[~during(samples, 11, 14)], DEFAULTS).excursions
    assert found[["reason", "in_doubt"]].to_numpy().tolist() == [["lines_lost", True]]


def test_a_coarse_drive_among_fine_ones_is_left_out():
    held = drive({0: 0, 7: 0.5, 13: -0.3, 20: 0.8})
    held[["left", "right"]] = held[["left", "right"]].iloc[::8].reindex(held.index).ffill()
    assert set(label_drive(held, DEFAULTS).fate) == {"coarse"}


@few_examples
@given(st.integers(0, 1000))
def test_shuffled_and_repeated_rows_change_nothing_and_are_all_accounted_for(seed):
    samples = simulate_drive(Simulation(duration=40, seed=seed))
    messy = pd.concat([samples, samples.sample(30, random_state=seed)], ignore_index=True)
    result = label_drive(messy.sample(frac=1, random_state=seed), DEFAULTS)
    expected = label_drive(samples, DEFAULTS)
    pd.testing.assert_frame_equal(*(r.frames.reset_index(drop=True) for r in (result, expected)))
    assert sorted(result.fate.index) == list(messy.index)
    assert set(result.fate) <= set(ROW_STATUSES)
    assert (
        result.fate.isin(["repeated_time", "line_lost"]).sum() == 30 + samples["left"].isna().sum()
    )
    assert (result.fate == "used").sum() == result.frames["used"].sum()


@few_examples
@given(st.integers(0, 1000), st.floats(8, 35), st.sampled_from([10, 33]))
def test_changing_the_future_changes_no_feature(seed, now, rate):
    samples, other = (
        simulate_drive(Simulation(duration=40, seed=each, rate=rate)) for each in (seed, seed + 1)
    )
    past = samples["time"] <= now
    expected = features_of(samples[past])
    assert expected[list(FEATURES)].drop(columns="heading").notna().all().all()
    for future in (samples, other, other.assign(left=np.nan), other.assign(yaw_rate=np.nan)):
        changed = features_of(pd.concat([samples[past], future[~past]]))
        pd.testing.assert_frame_equal(changed.loc[expected.index], expected, check_exact=True)


def test_a_mirrored_drive_has_the_same_features():
    samples = simulate_drive(Simulation(duration=40))
    swaps = {"left": "right", "confidence_left": "confidence_right"}
    mirrored = samples.rename(columns=swaps | {new: old for old, new in swaps.items()})
    mirrored[["yaw_rate", "curvature"]] *= -1
    pd.testing.assert_frame_equal(*(features_of(s)[list(FEATURES)] for s in (samples, mirrored)))


def test_features_of_a_steady_drift_have_their_textbook_values():
    at_12_s = features_of(drive(yaw_rate=0.02)).loc[120]
    assert at_12_s[["offset", "margin", "near_line_slope"]].tolist() == pytest.approx(
        [0.6, 0.3, 0.3]
    )
    assert at_12_s["curvature"] == pytest.approx(1)  # 0.02 rad/s at 20 m/s: a radius of 1 km
    assert at_12_s[["lateral_speed", "time_to_crossing"]].tolist() == pytest.approx(
        [0.3, 1], rel=0.15
    )


def test_the_gyro_improves_lateral_speed_and_its_bias_does_no_harm():
    samples = drive({0: 0, 60: 0})
    time = samples["time"]
    noise = np.random.default_rng(0).normal(0, 0.04, len(samples))
    offset = 0.4 * np.sin(1.5 * time) + noise
    samples = samples.assign(left=1.8 - offset, right=1.8 + offset)

    def error(yaw_rate):
        known = features_of(samples.assign(yaw_rate=yaw_rate))
        return (known["lateral_speed"] * known["side"] - 0.6 * np.cos(1.5 * time))[50:].std()

    true_yaw_rate = -0.9 * np.sin(1.5 * time) / 20
    assert error(true_yaw_rate) < 0.7 * error(np.nan)
    assert error(true_yaw_rate + 0.05) == pytest.approx(error(true_yaw_rate))


def test_clock_time_since_1970_gives_the_same_features():
    samples = simulate_drive(Simulation(duration=40))
    late = features_of(samples.assign(time=samples["time"] + 1.7e9))
    pd.testing.assert_frame_equal(late, features_of(samples), atol=1e-3)


def test_a_heading_improves_lateral_speed():
    samples = drive({0: 0, 60: 0})
    time = samples["time"]
    noise = np.random.default_rng(0).normal(0, 0.04, len(samples))
    offset = 0.4 * np.sin(1.5 * time) + noise
    true = 0.6 * np.cos(1.5 * time)
    samples = samples.assign(left=1.8 - offset, right=1.8 + offset)

    def error(heading):
        known = features_of(samples.assign(heading=heading))
        return (known["lateral_speed"] * known["side"] - true)[50:].std()

    assert error(true / 20) < 0.6 * error(np.nan)


def test_a_slow_signal_is_carried_forward_for_a_while_and_never_taken_from_the_future():
    samples = drive(speed=np.nan)
    samples.loc[[0, 10, 20, 60], "speed"] = 10, 20, 30, 40
    speed = prepared(samples).camera.samples["speed"]
    assert speed[[9, 10, 19, 35]].tolist() == [10, 20, 20, 30]
    assert np.isnan(speed[36:60]).all()


def test_lines_that_were_interpolated_are_as_coarse_as_their_source():
    samples = simulate_drive(Simulation(duration=120)).dropna(subset="left")
    for side in ("left", "right"):
        samples[side] = np.interp(samples["time"], samples["time"][::20], samples[side][::20])
    assert prepared(samples).camera.traits.update_interval == pytest.approx(2, abs=0.1)
