"""The vectorised alarms and their outcomes are those of the plain loops in plain_loop.py."""

from collections import Counter
from functools import cache

import numpy as np
import pandas as pd
import pytest

from lane_departure.logs.fleet.cleaning import label_drives
from lane_departure.logs.settings import DriveSettings, Simulation
from lane_departure.logs.simulation.simulator import simulate_fleet
from lane_departure.warning.driving import Driving
from lane_departure.warning.frame_timeline import Alarms, Scores
from lane_departure.warning.judge import KIND_NAMES
from support import plain_loop
from support.plain_loop import BOTH, LEFT, RIGHT, Alarm

SEEDS = range(12)
OUTCOMES = {"timely", "late", "missed", "false_alarm", "excused", "unverifiable"}
LEVELS = [(0.5, 1.0), (0.5, 0.5), (0.75, 0.75)]  # threshold, release
FRAME = ["time", "since", "on_duty", "signalling", "smooth_left", "smooth_right"]
MIN_LEAD = 0.5


def spells(rng, size, count, shortest, longest):
    """Slices of `shortest` to `longest` rows, anywhere among `size`."""
    starts = rng.integers(size, size=count)
    return [slice(start, start + rng.integers(shortest, longest + 1)) for start in starts]


class Fleet:
    """Synthetic drives with dropouts, stray turn signals and, for some seeds, a shaky clock."""

    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        simulation = Simulation(vehicles=3, drives=1, duration=120, rate=10, noise=0.02, seed=seed)
        samples = simulate_fleet(simulation).astype({"turn_signal": float})
        for spell in spells(rng, len(samples), 12, 3, 50):
            samples.loc[samples.index[spell], ["left", "right"]] = np.nan
        for spell in spells(rng, len(samples), 5, 2, 20):
            samples.loc[samples.index[spell], "turn_signal"] = rng.choice([LEFT, RIGHT, BOTH])
        if seed % 3 == 0:
            samples["time"] += rng.uniform(0, 0.003, len(samples))

        self.horizon = 1 + seed % 2
        settings = DriveSettings(horizon=self.horizon, min_lead=MIN_LEAD)
        found = label_drives(samples, settings)
        driving = Driving(found | {"tracks": found["frames"]}, settings)
        self.timeline = driving.timeline
        self.judge = driving.judge
        self.frames = found["frames"][["drive", *FRAME]]
        self.account = found["account"]
        self.excursions = found["excursions"].sort_values("time")
        self.drives = list(self.frames["drive"].unique())

    def on_clock(self, drive, time):
        return float(self.timeline.on_clock(pd.Series([drive]), pd.Series([time]))[0])

    def as_product(self, alarms):
        """The alarms of each drive, together on the common clock."""
        rows = [(drive, *alarm) for drive in self.drives for alarm in alarms[drive]]
        table = pd.DataFrame(rows, columns=["drive", *Alarm._fields])
        return Alarms(
            self.timeline.on_clock(table["drive"], table["start"]),
            self.timeline.on_clock(table["drive"], table["end"]),
            table["side"].to_numpy(),
        )


fleet_of = cache(Fleet)


def rows_of(table, drive):
    return list(table[table["drive"] == drive].itertuples())


def made_up_systems(frames, rng):
    """The frames with a `score` and the side that it `fears`, for three kinds of system."""
    size = len(frames)
    left = frames["smooth_left"].to_numpy()
    right = frames["smooth_right"].to_numpy()
    nearer = np.where(left < right, LEFT, RIGHT)
    by_margin = rng.uniform(0.5, 1) - np.minimum(left, right) + rng.normal(0, 0.08, size)

    lasting = np.zeros(size)
    held = nearer.copy()
    for spell in spells(rng, size, 20, 40, 250):
        lasting[spell] = rng.uniform(0.4, 1)
        held[spell] = rng.choice([LEFT, RIGHT])

    bursts = rng.uniform(0, 0.45, size)
    for spell in spells(rng, size, 120, 1, 12):
        bursts[spell] += rng.uniform(0.2, 0.6)
    fickle = np.where(rng.random(size) < 0.1, BOTH - nearer, nearer)

    for score, fears in [(by_margin, nearer), (lasting, held), (bursts, fickle)]:
        score = np.round(score.clip(0, 1) * 16) / 16  # so that some are exactly at a level
        for spell in spells(rng, size, 10, 1, 25):
            score[spell] = np.nan
        yield frames.assign(score=score, fears=fears)


def raised_alarms(fleet, rng):
    """Pairs of the loop's alarms, by drive, and the product's, from the same scores."""
    for frames in made_up_systems(fleet.frames, rng):
        on_duty = frames[frames["on_duty"]]
        # The timeline does not look at turn signals: it expects those frames to have no score.
        signalled = (on_duty["signalling"] & on_duty["fears"]) != 0
        scores = Scores(on_duty["score"].mask(signalled).to_numpy(), on_duty["fears"].to_numpy())
        rows = {drive: rows_of(frames, drive) for drive in fleet.drives}
        for threshold, release in LEVELS:
            plain = {d: plain_loop.raise_alarms(rows[d], threshold, release) for d in rows}
            yield plain, fleet.timeline.alarms(scores, threshold, threshold * release)


def logged_alarms(fleet, rng):
    """The same pairs for alarms at any time and for any side, often exactly at a time limit."""
    for sides in [[BOTH], [LEFT, RIGHT], [LEFT, RIGHT, BOTH]] * 2:
        plain = {drive: [] for drive in fleet.drives}
        for alarms in plain.values():
            start = rng.integers(30) / 10
            while start < 120:
                end = min(start + rng.choice([0, 0.3, 1, 1, 2, 4.9, 5, 12]), 120)
                alarms.append(Alarm(start, end, rng.choice(sides)))
                start = end + rng.choice([0.1, 0.7, 1.9, 2, 2.1, 3.3, 8])
        yield plain, fleet.as_product(plain)


def check_outcomes(fleet, plain, alarms):
    """Assert that the product judges as the loop does, and return the outcomes."""
    departures = []
    others = []
    for drive in fleet.drives:
        account = rows_of(fleet.account, drive)
        excursions = rows_of(fleet.excursions, drive)
        departures += plain_loop.judge_departures(plain[drive], excursions, fleet.horizon, MIN_LEAD)
        listed = plain_loop.judge_other_alarms(plain[drive], account, excursions, fleet.horizon)
        zero = fleet.on_clock(drive, 0.0)
        others += [(zero + moment, side, outcome) for moment, side, outcome in listed]

    judged = fleet.judge.outcomes(alarms)
    leads = [np.nan if lead is None else lead for _, lead in departures]
    np.testing.assert_allclose(judged.leads, leads, rtol=0, atol=1e-6)
    timely = [outcome == "timely" for outcome, _ in departures]
    assert list(fleet.judge.timely(judged.leads)) == timely

    kinds = [KIND_NAMES[kind] for kind in judged.kinds]
    assert sorted(zip(judged.onsets.round(5), judged.sides, kinds, strict=True)) == [
        (pytest.approx(moment, abs=1e-5), side, outcome) for moment, side, outcome in others
    ]
    return [outcome for outcome, _ in departures] + kinds


@pytest.mark.parametrize("seed", SEEDS)
def test_alarms_start_and_end_where_the_plain_loop_says(seed):
    fleet = fleet_of(seed)
    for plain, alarms in raised_alarms(fleet, np.random.default_rng([seed, 1])):
        expected = fleet.as_product(plain)
        np.testing.assert_allclose(alarms.starts, expected.starts, rtol=0, atol=1e-6)
        np.testing.assert_allclose(alarms.ends, expected.ends, rtol=0, atol=1e-6)
        np.testing.assert_array_equal(alarms.sides, expected.sides)


@pytest.mark.parametrize("source", [raised_alarms, logged_alarms])
def test_alarms_get_the_outcomes_that_the_plain_loop_gives(source):
    seen = Counter()
    for seed in SEEDS:
        fleet = fleet_of(seed)
        for plain, alarms in source(fleet, np.random.default_rng([seed, 2])):
            seen.update(check_outcomes(fleet, plain, alarms))
    assert set(seen) == OUTCOMES


def check_one_alarm(fleet, drive, alarm):
    plain = {name: [alarm] if name == drive else [] for name in fleet.drives}
    check_outcomes(fleet, plain, fleet.as_product(plain))


def test_a_signal_at_the_first_frame_does_not_excuse_an_alarm_before_it():
    # The drive's first frame is at 1.7 s, after a signal for both sides.
    check_one_alarm(fleet_of(119), "synthetic-03-1", Alarm(1.4, 1.4, BOTH))


def test_an_alarm_before_an_intended_touch_is_excused():
    # The driver signals left at 98.3 s and touches the left line at 98.55 s.
    check_one_alarm(fleet_of(157), "synthetic-01-1", Alarm(97.3, 97.3, LEFT))
