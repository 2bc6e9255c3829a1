"""The intervals of a warning system's figures."""

import numpy as np
import pytest

from lane_departure.warning.differences import ratio_at_equal_timeliness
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
