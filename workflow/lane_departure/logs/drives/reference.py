"""Reference instruments: the truth about the lines, and how far the camera is from it."""

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Mask
from lane_departure.logs.drives.cleaning import lines_moved
from lane_departure.logs.drives.dropouts import HELD, LEAP
from lane_departure.logs.drives.features import lane_offset
from lane_departure.logs.drives.lane_track import LaneTrack
from lane_departure.logs.drives.signals import aligned
from lane_departure.logs.drives.timeline import next_time
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.sides import SIDES
from lane_departure.logs.units import REFERENCE

_OF_THE_CAMERA = ("offset", "lane_width", "tracking", "confidence_left", "confidence_right")
_PLAIN_MOVE = 0.5  # m; more than a camera's noise
_LONGEST_LAG, _LAG_STEP = 40.0, 0.02  # s
_NO_LAG = {"camera_lag": np.nan, "clear_lag": np.nan}
_AROUND_A_JUMP = 1.0  # s in which the two may measure to the lines of different lanes


def reference_track(
    logged: Columns, camera: LaneTrack, settings: DriveSettings, is_skipped: bool
) -> LaneTrack | None:
    """The drive with the reference's lines in place of the camera's; None without any reading."""
    if all(np.isnan(logged.get(name, np.nan)).all() for name in REFERENCE):
        return None
    absent = np.full(len(logged["time"]), np.nan)
    lines = {side: logged.get(f"reference_{side}", absent) for side in SIDES}
    rest = {name: logged[name] for name in logged if name not in _OF_THE_CAMERA}
    samples = aligned(rest | lines, settings.cleaning)
    frozen = _frozen(samples, camera)
    samples |= {side: np.where(frozen, np.nan, samples[side]) for side in SIDES}
    return LaneTrack(samples, settings, is_skipped, is_exact=True)


def _frozen(samples: Columns, camera: LaneTrack) -> Mask:
    """Readings that repeat the last, until a leap or while the camera sees the car move."""
    rows = np.flatnonzero(~np.isnan(samples["time"] + samples["left"] + samples["right"]))
    time, left, right = (samples[name][rows] for name in ("time", "left", "right"))
    firsts = np.flatnonzero(lines_moved(left, right))
    lasts = np.append(firsts[1:], len(rows)) - 1
    frozen = np.zeros(len(samples["time"]), dtype=bool)
    seen = lane_offset(camera.track)
    for hold in np.flatnonzero(time[lasts[: len(firsts)]] - time[firsts] >= HELD):
        first = firsts[hold]
        last = lasts[hold]
        after = min(last + 1, len(rows) - 1)
        leaps = abs(left[after] - left[last]) > LEAP and time[after] - time[last] < HELD
        meanwhile = seen[slice(*np.searchsorted(camera.track["time"], time[[first, last]]))]
        moves = len(meanwhile) and np.ptp(np.quantile(meanwhile, [0.05, 0.95])) > _PLAIN_MOVE
        frozen[rows[first + 1 : last + 1]] = leaps or moves
    return frozen


def camera_against(reference: LaneTrack | None, camera: LaneTrack) -> dict[str, float]:
    """Sums over time, so that those of several drives add up. `camera_figures` reads them."""
    sums = dict.fromkeys(("reference", "available", "compared"), 0.0)
    errors = dict.fromkeys(("left", "right", "squared", "agreement"), 0.0)
    if reference and len(reference.track["time"]):
        truth = reference.track
        track = camera.track
        seconds = np.diff(truth["time"], prepend=np.nan)
        seconds[truth["since"] == truth["time"]] = 0
        sums["reference"] = seconds.sum()
        sums["available"] = seconds[camera.sees(truth["time"])].sum()
        time = track["time"]
        jumps = truth["time"][truth["jumped"]]
        to_jump = np.minimum(next_time(time, jumps) - time, _since_last(time, jumps))
        both = reference.sees(time) & (to_jump > _AROUND_A_JUMP)
        if both.any():
            sums["compared"] = weight = sums["available"]
            true = {side: np.interp(time[both], truth["time"], truth[side]) for side in SIDES}
            left, right = (track[side][both] - true[side] for side in SIDES)
            errors |= {"left": weight * left.mean(), "right": weight * right.mean()}
            errors["squared"] = weight * np.mean(left**2 + right**2) / 2
            offsets = lane_offset(track)[both], lane_offset(true)
            if min(offset.std() for offset in offsets) > 0.05:
                errors["agreement"] = weight * np.corrcoef(*offsets)[0, 1]
    return {
        **(_lag(reference, camera) if reference else _NO_LAG),
        "has_reference": reference is not None,
        "reference_interval": reference.update_interval if reference else np.nan,
        **{f"{name}_seconds": value for name, value in sums.items()},
        **{f"camera_{name}": value for name, value in errors.items()},
    }


def _lag(reference: LaneTrack, camera: LaneTrack) -> dict[str, float]:
    """The delay at which the camera's offset fits the reference's best.

    It is a `clear_lag` too if it halves the variance of their difference.
    """
    if min(len(sight.track["time"]) for sight in (reference, camera)) < 2:
        return _NO_LAG
    start, end = camera.track["time"][[0, -1]]
    time = np.arange(start - _LONGEST_LAG, min(end, start + 1800) + _LONGEST_LAG, _LAG_STEP)
    steps = np.arange(-(most := round(_LONGEST_LAG / _LAG_STEP)), most + 1)
    spectra = []
    for sight in (camera, reference):
        offset = np.interp(time, sight.track["time"], lane_offset(sight.track))
        seen = sight.sees(time)
        spectra.append([np.fft.rfft(seen * offset**n, 2 * len(time)) for n in range(3)])

    def total(ours: int, theirs: int) -> Floats:
        """For each lag, the sum of the one offset to a power times the other to a power."""
        return np.asarray(np.fft.irfft(spectra[0][ours] * spectra[1][theirs].conj())[steps])

    count = total(0, 0).clip(min=1)
    true_sum = total(0, 1)
    true_squares = total(0, 2)
    bias = (total(1, 0) - true_sum) / count
    mean = true_sum / count
    misfit = (total(2, 0) - 2 * total(1, 1) + true_squares) / count - bias**2
    moves = true_squares / count - mean**2 > 0.1**2
    misfit = np.where(moves & (count >= max(0.7 * count.max(), 5 / _LAG_STEP)), misfit, np.inf)
    if np.isinf(least := misfit.min()):
        return _NO_LAG
    # Runs that are alike fit at several lags. The nearest of those stands.
    near = np.flatnonzero(misfit <= 1.5 * least + 0.01**2)
    first = near[np.abs(steps[near]).argmin()]
    around = near[np.abs(near - first) <= 1 / _LAG_STEP]
    lag = float(steps[around[misfit[around].argmin()]] * _LAG_STEP)
    is_clear = 2 * least + 0.02**2 < misfit[most]
    return {"camera_lag": lag, "clear_lag": lag if is_clear else 0.0}


def camera_figures(sums: Columns) -> Columns:
    """The share of the reference's time in which the camera tracked, and its error there (m)."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            "reference_seconds": np.where(sums["has_reference"], sums["reference_seconds"], np.nan),
            "camera_availability": sums["available_seconds"] / sums["reference_seconds"],
            **{f"camera_bias_{s}": sums[f"camera_{s}"] / sums["compared_seconds"] for s in SIDES},
            "camera_rmse": np.sqrt(sums["camera_squared"] / sums["compared_seconds"]),
        }


def _since_last(time: np.ndarray, moments: np.ndarray) -> np.ndarray:
    return np.asarray(time - np.append(-np.inf, moments)[np.searchsorted(moments, time, "right")])
