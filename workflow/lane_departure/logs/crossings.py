"""Find where the car's edge goes over a lane line."""

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Mask
from lane_departure.logs.clocks import on_the_dial
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.timeline import JITTER, last_time

MIN_TIME_OVER = 0.25  # s; anything briefer is tracker noise
MIN_TIME_INSIDE = 1.0  # s; a car that wobbles along a line departs once, not at every wobble


def signal_was_on(samples: Columns, time: Floats, settings: DriveSettings) -> Mask:
    """Whether a turn signal was on within `signal_memory` before each time."""
    # Believed or not, a sample still shows the signal. It blinks, so "off now" says little.
    blinks = samples["time"][samples["turn_signal"] > 0]
    blinks = np.append(-np.inf, blinks[~np.isnan(blinks)])
    latest = blinks[np.searchsorted(blinks, time, side="right") - 1]
    recent: Mask = time - latest <= settings.signal_memory + JITTER
    return recent


def is_over(track: Columns) -> Mask:
    """Whether either edge of the car is beyond its line."""
    over: Mask = (track["margin_left"] < 0) | (track["margin_right"] < 0)
    return over


def inside_since(track: Columns) -> Floats:
    """Since when the car has been tracked without a break, and inside its lane."""
    last_over = last_time(track["time"], is_over(track))
    since: Floats = np.maximum(track["since"], last_over)
    return since


def find_excursions(
    samples: Columns, track: Columns, settings: DriveSettings, intended: Floats | None
) -> Columns:
    """Each time that the car goes over a line, with its side and its `end`, in time order.

    A crossing is an excursion that is `counted`: the car was tracked inside the lane for long
    enough before it, and is seen to stay over. The rest are those that the log leaves in doubt.
    Times are interpolated between samples, so they do not depend on the sample rate.
    """
    time, since = track["time"], track["since"]
    calm_since = inside_since(track)
    continues = np.diff(since, append=np.inf) == 0
    found: list[tuple[float, float, str, bool]] = []
    for side in ("left", "right"):
        margin = track[f"margin_{side}"]
        stays_over = continues & (np.roll(margin, -1) < 0)
        run_ends = np.flatnonzero(~stays_over)
        for before in np.flatnonzero((margin >= 0) & stays_over).tolist():
            last = run_ends[np.searchsorted(run_ends, before)]
            start = _time_of_zero(time, margin, before)
            if continues[last]:
                lasted = _time_of_zero(time, margin, last) - start >= MIN_TIME_OVER
                if not lasted:
                    continue
            else:  # The stretch ended over the line, on average half a step after its last sample.
                lasted = time[last] + (time[last] - time[last - 1]) / 2 - start >= MIN_TIME_OVER
            counted = lasted and start - calm_since[before] >= MIN_TIME_INSIDE
            found.append((start, time[last], side, counted))
        for first in np.flatnonzero((time == since) & (margin < 0)).tolist():
            found.append(
                (time[first], time[run_ends[np.searchsorted(run_ends, first)]], side, False)
            )
    found.sort()
    starts, ends, sides, counts = ([each[place] for each in found] for place in range(4))
    moments, counted = np.array(starts, dtype=float), np.array(counts, dtype=bool)
    signalled = signal_was_on(samples, moments, settings)
    meant = signalled & (settings.signalled == "intended")
    if intended is not None:
        listed = (on_the_dial(moments[:, None] - intended) <= settings.signal_memory).any(axis=1)
        signalled, meant = signalled | listed, meant | listed
    columns = {
        "time": moments,
        "end": np.array(ends, dtype=float),
        "side": np.array(sides, dtype=str),
    }
    flags = {"counted": counted, "signalled": signalled, "intended": meant}
    return columns | flags | {"departure": counted & ~meant}


def _time_of_zero(time: Floats, margin: Floats, before: int) -> float:
    share = margin[before] / (margin[before] - margin[before + 1])
    return float(time[before] + share * (time[before + 1] - time[before]))
