"""How the car moved towards a line: how fast, and since when."""

import numpy as np

from lane_departure.core.arrays import Floats, Integers, Mask

_SHORTEST, _LONGEST = 0.5, 2.5  # s on each side of a crossing, over which its drift is measured
_REACH = 0.25  # m that the car covers on each side, within those limits
_PAUSE, _LEAST_PROGRESS = 2.0, 0.06  # A car that gains less in so long (s, m) is not approaching.
_LONGEST_APPROACH = 60.0  # s


def drift_before(time: Floats, margin: Floats, segment_start: Floats, samples: Integers) -> Floats:
    """In m/s over the second before each of these samples; 0 if under half of it was tracked."""
    start = np.maximum(time[samples] - 1, segment_start[samples])
    seconds = time[samples] - start
    gained = np.interp(start, time, margin) - margin[samples] if len(time) else seconds
    drift: Floats = np.divide(gained, seconds, out=np.zeros_like(gained), where=seconds >= 0.5)
    return drift


def drift_around(
    time: Floats, margin: Floats, moment: float, earliest: float, latest: float, noise: float
) -> tuple[float, float]:
    """The speed towards the line in m/s, and by how much the tracker's noise may have bent it.

    A slow drift is measured for longer, so that the car moves far against that noise.
    """

    def line_through(seconds: float) -> tuple[float, float]:
        end = min(latest, moment + seconds)
        first, after = np.searchsorted(time, [max(earliest, end - 2 * seconds), end + 1e-6])
        if after - first < 2:
            return np.nan, np.nan
        t, m = (series[first:after] - series[first:after].mean() for series in (time, margin))
        slope = (t @ m) / (t @ t)
        return float(-slope), float(4 * max(noise, (m - slope * t).std()) / np.ptp(t))

    rough, _ = line_through(_SHORTEST)
    return line_through(float(np.clip(_REACH / np.fmax(rough, 0.01), _SHORTEST, _LONGEST)))


def approach_start(time: Floats, margin: Floats, jumped: Mask, sample: int) -> float:
    """When the car set out on the unbroken move that took it to this sample."""
    first = int(np.searchsorted(time, time[sample] - _LONGEST_APPROACH))
    first += int(np.flatnonzero(jumped[first : sample + 1]).max(initial=0))
    time = time[first : sample + 1]
    margin = margin[first : sample + 1]
    progress = np.interp(time - _PAUSE, time, margin) - margin
    paused = np.flatnonzero(progress < _LEAST_PROGRESS)[-1]
    # That is noticed late, so go back to where the car was furthest from the line.
    recent = np.flatnonzero(time[: paused + 1] >= time[paused] - _PAUSE)
    furthest = margin[recent] >= margin[recent].max() - _LEAST_PROGRESS / 2
    return float(time[recent[furthest][-1]])
