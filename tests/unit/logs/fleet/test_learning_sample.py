"""The samples of a large fleet are bounded, true to the fleet, and the same for any shards."""

import numpy as np
import pandas as pd
import pytest

from lane_departure.logs.fleet import learning_sample
from lane_departure.logs.fleet.learning_sample import (
    count_by_stretch,
    sample_frames,
    sample_stretches,
)

DRIVES = 120
FRAMES_PER_DRIVE = 6000


def fleet(departures_per_drive):
    """Made-up frames of 30 vehicles in 6 folds, with ten frames before each departure."""
    rng = np.random.default_rng(0)
    drive = np.arange(DRIVES).repeat(FRAMES_PER_DRIVE)
    frames = pd.DataFrame(
        {
            "drive": pd.Series(drive).map("{:03}".format),
            "vehicle": (drive % 30).astype(str),
            "time": np.tile(np.arange(FRAMES_PER_DRIVE) / 10, DRIVES),
            "on_duty": True,
            "used": rng.random(len(drive)) < 0.9,
            "departure": 0,
        }
    )
    count = round(departures_per_drive * DRIVES)
    crossings = 50 * rng.choice(len(frames) // 50, count, replace=False) + 20
    frames.loc[(crossings[:, None] - np.arange(1, 11)).ravel(), "departure"] = 1
    stretches = count_by_stretch(frames, frames.iloc[crossings].assign(departure=True))
    return frames, stretches.assign(fold=stretches["vehicle"].astype(int) % 6)


def in_shards(frames, count):
    return [part for _, part in frames.groupby(frames["drive"].astype(int) * 7 % count)]


@pytest.mark.parametrize("departures_per_drive", [0.5, 30])
def test_the_frames_keep_each_vehicles_share_and_the_true_share_of_departures(departures_per_drive):
    frames, stretches = fleet(departures_per_drive)
    used = frames[frames["used"]]
    sample = sample_frames(in_shards(frames, 5), stretches)["frames"]
    assert len(sample) == pytest.approx(learning_sample.MOST_ROWS, rel=0.01)
    assert sample["departure"].mean() == pytest.approx(used["departure"].mean(), rel=0.05)
    shares = sample["vehicle"].value_counts() / used["vehicle"].value_counts()
    assert np.ptp(shares) < 0.01


def test_rare_departures_are_all_kept_and_common_ones_only_up_to_a_limit():
    frames, stretches = fleet(0.5)
    tables = sample_frames([frames], stretches)
    kept = pd.concat([tables["frames"], tables["further_frames"]]).query("departure == 1")
    expected = frames.query("used and departure == 1")
    assert (
        sorted(kept[["drive", "time"]].values.tolist())
        == expected[["drive", "time"]].values.tolist()
    )
    frames, stretches = fleet(50)
    assert sample_frames([frames], stretches)["further_frames"].empty


def test_the_sample_is_the_same_for_any_shards():
    frames, stretches = fleet(3)
    whole = sample_frames([frames], stretches)
    for name, table in sample_frames(in_shards(frames, 11), stretches[::-1]).items():
        pd.testing.assert_frame_equal(table, whole[name])


def test_a_fold_with_one_departure_keeps_it():
    frames, stretches = fleet(30)
    in_fold = frames["vehicle"].astype(int) % 6 == 3
    last = frames.index[in_fold & frames["used"] & (frames["departure"] == 1)][-1]
    frames.loc[in_fold & (frames.index != last), "departure"] = 0
    stretches = count_by_stretch(frames, frames.query("departure == 1").assign(departure=True))
    stretches["fold"] = stretches["vehicle"].astype(int) % 6
    sample = sample_frames([frames], stretches)["frames"]
    assert sample["departure"][sample["vehicle"].astype(int) % 6 == 3].sum() == 1
    picked = sample_stretches(stretches).merge(stretches)
    assert (picked.groupby("fold")["departures"].sum() > 0).all()


@pytest.mark.parametrize("departures_per_drive", [0.5, 30])
def test_the_weights_of_the_stretches_give_the_fleets_driving_per_departure(departures_per_drive):
    _, stretches = fleet(departures_per_drive)
    picked = sample_stretches(stretches).merge(stretches)
    assert len(picked) < 1520
    per_departure = (picked["weight"] * picked["frames"]).sum() / picked["departures"].sum()
    truth = stretches["frames"].sum() / stretches["departures"].sum()
    assert per_departure == pytest.approx(truth, rel=0.04)
    if departures_per_drive < 1:
        assert picked["departures"].sum() == stretches["departures"].sum()
