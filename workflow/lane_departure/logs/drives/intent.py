"""Which excursions the driver meant: by the turn signal, or by a list of lane changes."""

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Integers, Mask
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.recordings.clocks import difference_modulo_day
from lane_departure.logs.sides import SIDES


def sides_signalled(samples: Columns, time: Floats, memory: float) -> Integers:
    """For each time, the bits of the sides that were signalled within `memory` before it."""
    # Believed or not, a sample still shows the signal. It blinks, so "off now" says little.
    on = np.flatnonzero(samples["turn_signal"] > 0)
    blinks = samples["time"][on]
    sides = samples["turn_signal"][on].astype(np.int64)
    recent = (bit * _within(blinks[sides & bit > 0], time, memory) for bit in SIDES.values())
    return np.asarray(sum(recent))


def signal_unknown(samples: Columns, time: Floats, memory: float) -> Mask:
    """Whether a turn signal that had been read as off has had no reading for `memory`."""
    signal = samples["turn_signal"]
    if not (signal == 0).any():  # It is not logged, or only while it is on.
        return np.zeros(len(time), dtype=bool)
    read = samples["time"][~np.isnan(signal)]
    return np.asarray((time > read[0]) & ~_within(read, time, memory))


def listed(time: Floats, candidates: Mask, changes: Floats, within: float) -> Mask:
    """Each listed lane change goes to one of the candidates, the nearest pairs first."""
    distances = np.where(
        candidates[:, None], difference_modulo_day(time[:, None] - changes), np.inf
    )
    matched = np.zeros(len(time), dtype=bool)
    while distances.size and distances.min() <= within:
        excursion, change = np.unravel_index(distances.argmin(), distances.shape)
        matched[excursion] = True
        distances[excursion] = np.inf
        distances[:, change] = np.inf
    return matched


def _within(moments: Floats, time: Floats, memory: float) -> Mask:
    moments = np.append(-np.inf, moments[~np.isnan(moments)])
    latest = moments[np.searchsorted(moments, time, side="right") - 1]
    recent: Mask = time - latest <= memory + JITTER
    return recent
