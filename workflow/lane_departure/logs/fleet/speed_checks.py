"""How the logged speed compares with what the other signals imply, to catch a wrong unit."""

import numpy as np

from lane_departure.core.arrays import Columns, Floats

INDEPENDENT_SPEED_SOURCES = ("position", "distance", "curvature", "lateral_acceleration")
_METRES_IN_A_DEGREE = 111_195
_CLOSE_AGREEMENT = 0.8


def speed_factors(samples: Columns) -> dict[str, float]:
    """By each witness that the drive has: the logged speed over the true one, or NaN."""
    time, speed, yaw_rate, curvature = (
        samples[name] for name in ("time", "speed", "yaw_rate", "curvature")
    )
    factors = {"curvature": _factor(speed * curvature, yaw_rate)}
    if "lateral_acceleration" in samples:
        factors["lateral_acceleration"] = abs(
            _factor(speed * yaw_rate, samples["lateral_acceleration"])
        )
    if "distance" in samples:
        factors["distance"] = _along(time, speed, samples["distance"][:, None])
    if "latitude" in samples and "longitude" in samples:
        north, east = (samples[name] for name in ("latitude", "longitude"))
        places = np.column_stack([north, east * np.cos(np.radians(np.nanmax(north, initial=0)))])
        factors["position"] = _along(time, speed, places * _METRES_IN_A_DEGREE)
    return {f"by_{name}": factors.get(name, np.nan) for name in INDEPENDENT_SPEED_SOURCES}


def _factor(logged: Floats, witness: Floats) -> float:
    """How much larger the one varies, if the two vary closely together; negative if opposed."""
    known = ~np.isnan(logged + witness)
    if known.sum() < 100 or min(logged[known].std(), witness[known].std()) < 1e-9:
        return np.nan
    agreement = np.corrcoef(logged[known], witness[known])[0, 1]
    factor = np.sign(agreement) * logged[known].std() / witness[known].std()
    return float(factor) if abs(agreement) > _CLOSE_AGREEMENT else np.nan


def _along(time: Floats, speed: Floats, places: Floats) -> float:
    """Over steps of about five seconds, between readings that differ from the one before."""
    known = np.flatnonzero(~np.isnan(time + speed + places.sum(axis=1)))
    known = known[np.diff(places[known], axis=0, prepend=np.nan).any(axis=1)]
    known = known[np.unique(time[known] // 5, return_index=True)[1]]
    covered = np.linalg.norm(np.diff(places[known], axis=0), axis=1)
    logged = np.diff(time[known]) * (speed[known][1:] + speed[known][:-1]) / 2
    moving = (covered > 0) & (logged > 10)
    return float(np.median(logged[moving] / covered[moving])) if moving.sum() >= 3 else np.nan
