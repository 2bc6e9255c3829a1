"""The one way from a drive's rows to what is believed of it, for training and `predict` alike."""

from dataclasses import dataclass

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Mask
from lane_departure.core.contracts import FATES, IN_DOUBT
from lane_departure.core.errors import InputError
from lane_departure.logs.blindness import blind_spells, is_stale
from lane_departure.logs.cleaning import faults, longest_update_interval, tracked
from lane_departure.logs.clocks import on_the_dial
from lane_departure.logs.coarseness import resolution, update_interval
from lane_departure.logs.crossings import CROSSED, Line, find_excursions
from lane_departure.logs.intent import listed, sides_signalled, signal_unknown
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.sides import BOTH, SIDES
from lane_departure.logs.signals import aligned, check_one_clock, check_one_recording
from lane_departure.logs.timeline import JITTER, last_time, next_time, spaced

FRAME_INTERVAL = 0.1  # s; closer frames are near copies, and would only make the models slow
SETTLING_TIME = 0.5  # s of tracked driving inside the lane before a system is on duty
USED = FATES.index("used")
# The lines of such rows are believed, so an excursion among them is listed, though not counted.
_LINES_SEEN = [*map(FATES.index, ("no_speed", "slow", "coarse", "used"))]


@dataclass(frozen=True)
class Drive:
    samples: Columns
    """Every row, in time order. `row` is its place in the logs."""
    fates: np.ndarray
    """For each, its place in FATES: `used` as an example to learn from, or why not."""
    update_interval: float
    track: Columns
    """The believed samples at their own rate."""
    lines: list[Line]
    """Each line as it is known afterwards, for judging."""
    excursions: Columns
    blind_spells: Columns
    marks: Columns
    """For the track. `frame`, `signalling` and `on_duty` follow from the past alone; `departure`,
    `seen_ahead` and `used` look ahead, and so serve only to learn from."""


def prepare_drive(
    name: str, logged: Columns, settings: DriveSettings, changes: Floats | None = None
) -> Drive:
    """`changes` holds the times of lane changes that no turn signal need announce."""
    check_one_recording(name, logged, settings.cleaning)
    check_one_clock(name, logged)
    samples = aligned(logged, settings.cleaning)
    changes = np.empty(0) if changes is None else changes
    _check_within(name, samples["time"], changes)
    step = resolution(samples)
    fates, interval = faults(samples, settings, step), update_interval(samples, step)
    if interval > longest_update_interval(settings) + JITTER:
        fates[fates == USED] = FATES.index("coarse")
    if name in settings.skip_drives:
        fates[:] = FATES.index("skipped")
    seen, usable = np.isin(fates, _LINES_SEEN), fates == USED
    track = tracked(samples, usable, settings)
    lines = []
    for side in SIDES:
        fresh = seen.copy()
        fresh[seen] = ~is_stale(samples["time"][seen], samples[side][seen], step, settings.cleaning)
        is_same = (fresh == usable).all()
        lines.append(Line(track if is_same else tracked(samples, fresh, settings), side))
    excursions = _judged(find_excursions(lines), samples, fates, changes, settings)
    is_frozen, has_any = fates == FATES.index("frozen"), len(excursions["time"]) > 0
    blind = blind_spells(samples, seen, is_frozen, has_any or name in settings.skip_drives)

    time, since = track["time"], track["since"]
    starts = excursions["time"]

    def coming(chosen: Mask) -> Mask:
        return next_time(time, starts[chosen]) <= time + settings.horizon

    departure, frame = coming(excursions["departure"]), spaced(time, FRAME_INTERVAL)
    stretch_end = time[np.searchsorted(since, since, side="right") - 1]
    seen_ahead = stretch_end >= time + settings.horizon - JITTER
    signalling = sides_signalled(samples, time, settings.signal_memory)
    signalling *= settings.signalled == "intended"
    is_over = (track["margin_left"] < 0) | (track["margin_right"] < 0)
    settled = time - np.maximum(since, last_time(time, is_over)) >= SETTLING_TIME - JITTER
    # Once the car has been in its lane, a system stays on duty until the lines are lost or jump.
    armed = last_time(time, settled)
    reasons = {
        "jump": track["jumped"],
        "over_line": is_over,
        "signalled": (signalling > 0) | (coming(excursions["intended"]) & ~departure),
        "settling": ~settled,
        # Calling these safe would teach the models that whatever loses the lines is harmless.
        "outcome_unknown": ~departure & (~seen_ahead | coming(excursions["reason"] != "touch")),
        "thinned": ~frame,
    }
    verdicts = np.select(list(reasons.values()), [*map(FATES.index, reasons)], USED)
    fates[usable] = verdicts
    marks = {
        "frame": frame,
        "signalling": signalling,
        "on_duty": (signalling != BOTH) & (armed >= since),
        "departure": departure,
        "seen_ahead": seen_ahead,
        "used": verdicts == USED,
    }
    return Drive(samples, fates, interval, track, lines, excursions, blind, marks)


def _judged(
    found: Columns, samples: Columns, fates: np.ndarray, changes: Floats, settings: DriveSettings
) -> Columns:
    """The excursions, each with its final `reason`, and whether it is `counted` and `intended`."""
    time, reason, memory = found["time"], found["reason"], settings.signal_memory
    seen = np.flatnonzero(np.isin(fates, _LINES_SEEN))
    at = seen[np.searchsorted(samples["time"][seen], time).clip(max=len(seen) - 1)]
    sides = np.array([SIDES[side] for side in found["side"]], dtype=np.int64)
    by_signal = sides_signalled(samples, time, memory) & sides > 0
    by_list = listed(time, ~np.isin(reason, ("touch", "new_lane")), changes, memory)
    intended = by_list | (by_signal & (settings.signalled == "intended"))
    unknown = signal_unknown(samples, time, memory) & (settings.signalled == "intended")
    reasons = {
        **{FATES[fate]: (fates[at] == fate) & (reason != "new_lane") for fate in _LINES_SEEN[:-1]},
        "signalled": (reason == CROSSED) & intended & by_signal,
        "listed": (reason == CROSSED) & intended,
        "signal_unknown": (reason == CROSSED) & unknown,
        "departure": reason == CROSSED,
    }
    reason = np.select(list(reasons.values()), list(reasons), reason)
    return found | {
        "reason": reason,
        "speed": samples["speed"][at],
        "counted": np.isin(reason, ("departure", "signalled", "listed")),
        "in_doubt": np.isin(reason, IN_DOUBT),
        "signalled": by_signal | by_list,
        "listed": by_list,
        "intended": intended,
        "departure": reason == "departure",
    }


def _check_within(name: str, time: Floats, changes: Floats) -> None:
    if not len(changes):
        return
    first, last = np.nanmin(time), np.nanmax(time)
    if (on_the_dial(changes - (first + last) / 2) > (last - first) / 2 + 60).all():
        raise InputError(
            "drives.error.changes_outside", drive=name, first=first, last=last, time=changes[0]
        )
