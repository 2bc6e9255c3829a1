"""The intervals of a warning system's figures."""

import numpy as np
import pytest

from lane_departure.warning.differences import (
    rate_ratio,
    ratio_at_equal_timeliness,
    timely_difference,
)
from lane_departure.warning.uncertainty import Resampler, Tally


def test_perfect_counts_keep_their_exact_intervals():
    ones = np.ones(5)
    resampler = Resampler(np.arange(5), seed=0)
    assert resampler.share(ones, ones)[1:] == pytest.approx((0.025**0.2, 1))
    assert resampler.rate(0 * ones, ones)[1:] == pytest.approx((0, -np.log(0.025) / 5))


def test_false_alarms_that_come_from_one_vehicle_widen_the_interval():
    hours = np.ones(10)
    resampler = Resampler(np.arange(10), seed=0)
    even, lumped = (resampler.rate(n, hours) for n in (10 * hours, np.r_[100, np.zeros(9)]))
    assert np.ptp(lumped[1:]) > 5 * np.ptp(even[1:])


@pytest.mark.parametrize(("vehicles", "claims"), [(2, False), (6, True)])
def test_vehicles_that_agree_by_luck_give_no_interval_of_no_width(vehicles, claims):
    departures = np.full(vehicles, 10.0)
    one, other = (
        Tally(*3 * [departures], *(np.outer(departures, [0, each]) for each in (1, n, 0)))
        for n in (0.85, 1)
    )
    _, ratio = ratio_at_equal_timeliness(Resampler(np.arange(vehicles), seed=0), one, other, 0.6)
    assert ratio.value == pytest.approx(0.85, abs=0.01)
    assert ratio.high - ratio.low > 0.1 if claims else np.isnan(ratio.high)


def test_vehicles_that_differ_widen_the_interval_however_many_minutes_each_has():
    vehicles = np.repeat(np.arange(8), 100)
    timely = (vehicles % 2).astype(float)  # Half the vehicles are always warned in time.
    found = Resampler(vehicles, seed=0).share(timely, np.ones(len(timely)))
    # Eight vehicles are like eight tosses of a coin. As 800 minutes, they would give ±0.035.
    assert found.value == 0.5 and found.low < 0.25 and found.high > 0.75


def fixed_system(timely, false_alarms=0):
    """A system with one threshold, on blocks that each hold one departure and one kilometre."""
    ones = np.ones(len(timely))
    counts = (np.outer(ones * each, [1.0]) for each in (timely, false_alarms, 0))
    return Tally(ones, ones, ones, *counts)


def test_vehicles_with_equal_totals_do_not_hide_that_their_minutes_differ():
    vehicles = np.repeat(np.arange(4), 10)
    alarms = np.tile([100.0, *np.zeros(9)], 4)  # Each has all its alarms in one bad minute.
    found = Resampler(vehicles, seed=0).rate(alarms, np.ones(40))
    # That is evidence of four events, and not of 400, which would give 9 to 11.
    assert found.value == 10 and found.low < 5 and found.high > 20


def test_a_median_is_resampled_by_the_vehicles_that_its_values_came_from():
    rng = np.random.default_rng(0)
    blocks = rng.permutation(np.repeat(np.arange(8), 100))
    leads = 0.2 * blocks + rng.normal(0, 0.01, 800)  # Each vehicle has a lead of its own.
    resampler = Resampler(np.arange(8), seed=0)
    in_order = np.argsort(blocks)
    found = resampler.median(leads, blocks)
    assert found == resampler.median(leads[in_order], blocks[in_order])
    assert found.value == np.median(leads) and found.high - found.low > 0.8


@pytest.mark.parametrize("paired", [True, False])
def test_a_difference_is_the_first_system_less_the_second(paired):
    blocks = np.arange(200)
    resampler = Resampler(blocks, seed=0)
    good = fixed_system(blocks % 10 > 0, false_alarms=1)
    poor = fixed_system(blocks % 2, false_alarms=4)
    timely = timely_difference(resampler, good, poor, paired)
    assert timely.value == pytest.approx(0.4) and timely.low > 0
    assert rate_ratio(resampler, good, poor, paired).value == pytest.approx(0.25, abs=0.01)


def test_an_unpaired_difference_has_the_textbook_error_of_two_independent_shares():
    blocks = np.arange(1000)
    one = fixed_system(blocks % 10 > 0)
    other = fixed_system(blocks % 2)
    found = timely_difference(Resampler(blocks, seed=0), one, other, paired=False)
    error = np.sqrt(0.9 * 0.1 / 1000 + 0.5 * 0.5 / 1000)
    assert found.high - found.value == pytest.approx(1.96 * error, rel=0.08)
