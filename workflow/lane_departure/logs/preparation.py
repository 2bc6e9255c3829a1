"""The one way from a drive's rows to what is believed of it, for training and `predict` alike."""

from dataclasses import dataclass

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Mask
from lane_departure.core.contracts import FATES
from lane_departure.core.errors import InputError
from lane_departure.logs.cleaning import faults, longest_update_interval, tracked
from lane_departure.logs.clocks import on_the_dial
from lane_departure.logs.coarseness import update_interval
from lane_departure.logs.crossings import find_excursions, inside_since, is_over, signal_was_on
from lane_departure.logs.plausibility import check_one_recording
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.signals import aligned, check_one_clock
from lane_departure.logs.timeline import JITTER, last_time, next_time, spaced

FRAME_INTERVAL = 0.1  # s; closer frames are near copies, and would only make the models slow
SETTLING_TIME = 0.5  # s of tracked driving inside the lane before a system is on duty
USED = FATES.index("used")


@dataclass(frozen=True)
class Drive:
    samples: Columns
    """Every row, in time order. `row` is its place in the logs."""
    fates: np.ndarray
    """For each, its place in FATES: `used` as an example to learn from, or why not."""
    update_interval: float
    track: Columns
    """The believed samples at their own rate."""
    excursions: Columns
    marks: dict[str, Mask]
    """For the track. `frame`, `signalling` and `on_duty` follow from the past alone; `departure`,
    `seen_ahead` and `used` look ahead, and so serve only to learn from."""


def prepare_drive(
    name: str, logged: Columns, settings: DriveSettings, intended: Floats | None = None
) -> Drive:
    """`intended` holds the times of lane changes that no turn signal need announce."""
    check_one_recording(name, logged, settings)
    check_one_clock(name, logged)
    samples = aligned(logged, settings.cleaning)
    if intended is not None:
        _check_within(name, samples["time"], intended)
    fates, interval = faults(samples, settings), update_interval(samples)
    if interval > longest_update_interval(settings) + JITTER:
        fates[fates == USED] = FATES.index("coarse")
    track = tracked(samples, fates == USED, settings)
    excursions = find_excursions(samples, track, settings, intended)

    time, since = track["time"], track["since"]
    starts, departs, meant = (excursions[n] for n in ("time", "departure", "intended"))

    def coming(chosen: Mask | slice) -> Mask:
        return next_time(time, starts[chosen]) <= time + settings.horizon

    departure, frame = coming(departs), spaced(time, FRAME_INTERVAL)
    stretch_end = time[np.searchsorted(since, since, side="right") - 1]
    seen_ahead = stretch_end >= time + settings.horizon - JITTER
    signalling = signal_was_on(samples, time, settings) & (settings.signalled == "intended")
    settled = time - inside_since(track) >= SETTLING_TIME - JITTER
    # Once the car has been in its lane, a system stays on duty until the lines are lost or jump.
    armed = last_time(time, settled)
    reasons = {
        "jump": track["jumped"],
        "over_line": is_over(track),
        "signalled": signalling | (coming(meant) & ~departure),
        "settling": ~settled,
        # Calling these safe would teach the models that whatever loses the lines is harmless.
        "outcome_unknown": ~departure & (~seen_ahead | coming(slice(None))),
        "thinned": ~frame,
    }
    verdicts = np.select(list(reasons.values()), [*map(FATES.index, reasons)], USED)
    fates[fates == USED] = verdicts
    marks = {
        "frame": frame,
        "signalling": signalling,
        "on_duty": ~signalling & (armed >= since),
        "departure": departure,
        "seen_ahead": seen_ahead,
        "used": verdicts == USED,
    }
    return Drive(samples, fates, interval, track, excursions, marks)


def _check_within(name: str, time: Floats, intended: Floats) -> None:
    first, last = np.nanmin(time), np.nanmax(time)
    if (on_the_dial(intended - (first + last) / 2) > (last - first) / 2 + 60).all():
        raise InputError(
            "drives.error.changes_outside", drive=name, first=first, last=last, time=intended[0]
        )
