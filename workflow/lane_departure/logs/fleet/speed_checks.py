"""Compares the logged speed with what the other signals imply, to catch a wrong unit."""

import numpy as np

from lane_departure.core.arrays import Columns, Floats

# The most direct source comes first.
INDEPENDENT_SPEED_SOURCES = ("position", "distance", "curvature", "lateral_acceleration")
_METRES_IN_A_DEGREE = 111_195

_FEWEST_SAMPLES = 100  # to correlate two signals
_CONSTANT = 1e-9  # a signal with a smaller standard deviation does not vary
_CLOSE_CORRELATION = 0.8

_LEG_DURATION = 5  # s; the route is compared in legs of about this length
_SHORTEST_LEG = 10  # m, by the logged speed
_FEWEST_LEGS = 3


def speed_factors(samples: Columns) -> dict[str, float]:
    """Return the logged speed over the true one, by each independent source in a drive's `samples`.

    The keys are `by_position` and so on. A factor is NaN if its source is absent or says nothing.
    That of the curvature is negative if it turns against the yaw rate.
    """
    time = samples["time"]
    speed = samples["speed"]
    yaw_rate = samples["yaw_rate"]
    # In a bend, yaw rate = speed * curvature, and lateral acceleration = speed * yaw rate.
    factors = {"curvature": _scale_between(speed * samples["curvature"], yaw_rate)}
    if "lateral_acceleration" in samples:
        scale = _scale_between(speed * yaw_rate, samples["lateral_acceleration"])
        factors["lateral_acceleration"] = abs(scale)
    if "distance" in samples:
        factors["distance"] = _distance_ratio(time, speed, samples["distance"][:, None])
    if "latitude" in samples and "longitude" in samples:
        places = _places_in_metres(samples["latitude"], samples["longitude"])
        factors["position"] = _distance_ratio(time, speed, places)
    return {f"by_{source}": factors.get(source, np.nan) for source in INDEPENDENT_SPEED_SOURCES}


def _places_in_metres(latitude: Floats, longitude: Floats) -> Floats:
    """Return a row of metres north and metres east for each position in degrees."""
    # A degree of longitude gets shorter towards either pole.
    shortening = np.cos(np.radians(np.nanmax(np.abs(latitude), initial=0)))
    return np.column_stack([latitude, longitude * shortening]) * _METRES_IN_A_DEGREE


def _scale_between(implied: Floats, measured: Floats) -> float:
    """Return how many times as much `implied` varies as `measured`, negative if they are opposed.

    The result is NaN unless the two vary closely together.
    """
    known = ~np.isnan(implied + measured)
    if known.sum() < _FEWEST_SAMPLES:
        return np.nan
    implied_spread = implied[known].std()
    measured_spread = measured[known].std()
    if min(implied_spread, measured_spread) < _CONSTANT:
        return np.nan
    correlation = np.corrcoef(implied[known], measured[known])[0, 1]
    scale = np.sign(correlation) * implied_spread / measured_spread
    return float(scale) if abs(correlation) > _CLOSE_CORRELATION else np.nan


def _distance_ratio(time: Floats, speed: Floats, places: Floats) -> float:
    """Return the typical ratio of the distance by the logged speed to that between the places.

    `places` has a row of coordinates in m for each sample: two for a position, one for an odometer.
    """
    rows = np.flatnonzero(~np.isnan(time + speed + places.sum(axis=1)))
    is_new_reading = np.diff(places[rows], axis=0, prepend=np.nan).any(axis=1)
    rows = rows[is_new_reading]
    # Keep the first reading in each 5 s: of those at 1, 4 and 6 s, the first and the third.
    _, first_in_period = np.unique(time[rows] // _LEG_DURATION, return_index=True)
    rows = rows[first_in_period]

    by_places = np.linalg.norm(np.diff(places[rows], axis=0), axis=1)
    speeds = speed[rows]
    by_speed = np.diff(time[rows]) * (speeds[1:] + speeds[:-1]) / 2
    is_moving = (by_places > 0) & (by_speed > _SHORTEST_LEG)
    if is_moving.sum() < _FEWEST_LEGS:
        return np.nan
    return float(np.median(by_speed[is_moving] / by_places[is_moving]))
