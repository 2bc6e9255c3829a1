"""The one way from a drive's rows to what is believed of it, for training and `predict` alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lane_departure.core.arrays import Columns, Floats, Mask
from lane_departure.core.contracts import IN_DOUBT, ROW_STATUSES
from lane_departure.core.errors import InputError
from lane_departure.logs.drives.crossings import CROSSED, LOST_APPROACH, find_excursions
from lane_departure.logs.drives.dropouts import dropouts
from lane_departure.logs.drives.intent import listed, sides_signalled, signal_unknown
from lane_departure.logs.drives.lane_track import LINES_SEEN, USED, LaneTrack
from lane_departure.logs.drives.reference import reference_track
from lane_departure.logs.drives.review import reviewed
from lane_departure.logs.drives.signals import aligned, check_one_clock, check_one_recording
from lane_departure.logs.drives.timeline import JITTER, next_time, spaced
from lane_departure.logs.recordings.clocks import difference_modulo_day
from lane_departure.logs.recordings.side_tables import Mark
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.sides import SIDES

FRAME_INTERVAL = 0.1  # s; closer frames are near copies, and would only make the models slow


@dataclass(frozen=True)
class Drive:
    camera: LaneTrack
    """All that a warning system may see."""
    reference: LaneTrack | None
    fates: np.ndarray
    """Each sample's place in ROW_STATUSES: `used` as an example to learn from, or why not."""
    excursions: Columns
    dropouts: Columns
    reviewed: Columns
    """What each line of the review did."""
    marks: Columns
    """For the camera's track. `frame` follows from the past alone; `departure` and `used` look
    ahead, and so serve only to learn from."""


def prepare_drive(
    name: str,
    logged: Columns,
    settings: DriveSettings,
    changes: Floats | None = None,
    review: Sequence[Mark] = (),
) -> Drive:
    """`changes` holds the times of lane changes that no turn signal need announce."""
    check_one_recording(name, logged, settings.cleaning)
    check_one_clock(name, logged)
    samples = aligned(logged, settings.cleaning)
    is_skipped = name in settings.skip_drives
    changes = np.empty(0) if changes is None else changes
    _check_within(name, samples["time"], changes)
    camera = LaneTrack(samples, settings, is_skipped)
    reference = reference_track(logged, camera, settings, is_skipped)
    truth = reference or camera
    found = _judged(truth, changes, settings)
    if reference:
        found = _with_unconfirmed(found, _judged(camera, changes, settings), reference)
    found, applied = reviewed(name, found, () if is_skipped else review, samples)
    excursions = _with_flags(found)
    is_frozen = truth.fates == ROW_STATUSES.index("frozen")
    has_any = len(excursions["time"]) > 0
    blind = dropouts(truth.samples, truth.seen, is_frozen, has_any or is_skipped)

    time = camera.track["time"]
    starts = excursions["time"]

    def coming(chosen: Mask) -> Mask:
        return next_time(time, starts[chosen]) <= time + settings.horizon

    departure = coming(excursions["departure"])
    frame = spaced(time, FRAME_INTERVAL)
    is_over = camera.is_over
    tracked_until = camera.stretch_end
    if reference:
        is_over = is_over | reference.at(time, reference.is_over, False)
        tracked_until = reference.at(time, reference.stretch_end)
    seen_ahead = tracked_until >= time + settings.horizon - JITTER
    may_cross = ~np.isin(excursions["reason"], ("touch", "tracker_error"))
    reasons = {
        "jump": camera.track["jumped"],
        "over_line": is_over,
        "signalled": (camera.signalling > 0) | (coming(excursions["intended"]) & ~departure),
        "settling": ~camera.is_settled,
        # Calling these safe would teach the models that whatever loses the lines is harmless.
        "outcome_unknown": ~departure & (~seen_ahead | coming(may_cross)),
        "thinned": ~frame,
    }
    verdicts = np.select(list(reasons.values()), [*map(ROW_STATUSES.index, reasons)], USED)
    fates = camera.fates.copy()
    fates[camera.usable] = verdicts
    marks = {"frame": frame, "departure": departure, "used": verdicts == USED}
    return Drive(camera, reference, fates, excursions, blind, applied, marks)


def _judged(sight: LaneTrack, changes: Floats, settings: DriveSettings) -> Columns:
    """The excursions, each with its `reason`, and whether it is `intended`."""
    found = find_excursions(sight.lines)
    samples = sight.samples
    fates = sight.fates
    time = found["time"]
    reason = found["reason"]
    memory = settings.signal_memory
    seen = np.flatnonzero(sight.seen)
    at = seen[np.searchsorted(samples["time"][seen], time).clip(max=len(seen) - 1)]
    sides = np.array([SIDES[side] for side in found["side"]], dtype=np.int64)
    by_signal = sides_signalled(samples, time, memory) & sides > 0
    by_list = listed(time, ~np.isin(reason, ("touch", "new_lane")), changes, memory)
    intended = by_list | (by_signal & (settings.signalled == "intended"))
    unknown = signal_unknown(samples, time, memory) & (settings.signalled == "intended")
    reasons = {
        **{
            ROW_STATUSES[fate]: (fates[at] == fate) & (reason != "new_lane")
            for fate in LINES_SEEN[:-1]
        },
        "signalled": (reason == CROSSED) & intended & by_signal,
        "listed": (reason == CROSSED) & intended,
        "signal_unknown": (reason == CROSSED) & unknown,
        "departure": reason == CROSSED,
    }
    return found | {
        "reason": np.select(list(reasons.values()), list(reasons), reason),
        "speed": samples["speed"][at],
        "signalled": by_signal | by_list,
        "listed": by_list,
        "intended": intended,
    }


def _with_unconfirmed(found: Columns, by_camera: Columns, reference: LaneTrack) -> Columns:
    """Adds, as in doubt, the camera's excursions that the reference has no reading of."""
    is_unseen = np.zeros(len(by_camera["time"]), dtype=bool)
    was_lost = found["reason"] == "lines_lost"
    for line in reference.lines:
        own = found["side"] == line.side
        starts = np.append(found["time"][own], np.inf)
        ends = np.maximum.accumulate((found["end"] + LOST_APPROACH * was_lost)[own])
        is_known = starts[np.searchsorted(ends, by_camera["time"] - 1)] <= by_camera["end"] + 1
        _, seen = line.at(by_camera["time"], by_camera["closest"])
        is_unseen |= (by_camera["side"] == line.side) & ~seen & ~is_known
    stays = np.isin(by_camera["reason"], ("new_lane", "slow"))
    by_camera = by_camera | {"reason": np.where(stays, by_camera["reason"], "no_reference")}
    return {name: np.append(found[name], by_camera[name][is_unseen]) for name in found}


def _with_flags(excursions: Columns) -> Columns:
    reason = excursions["reason"]
    is_overruled = reason != excursions["found_as"]
    as_crossed = np.where(reason == "intended", excursions["found_as"], reason)
    return excursions | {
        "counted": np.isin(as_crossed, ("departure", "signalled", "listed")),
        "in_doubt": np.isin(reason, IN_DOUBT),
        "intended": np.where(is_overruled, reason == "intended", excursions["intended"]),
        "departure": reason == "departure",
    }


def _check_within(name: str, time: Floats, changes: Floats) -> None:
    if not len(changes):
        return
    first = np.nanmin(time)
    last = np.nanmax(time)
    if (difference_modulo_day(changes - (first + last) / 2) > (last - first) / 2 + 60).all():
        raise InputError(
            "drives.error.changes_outside", drive=name, first=first, last=last, time=changes[0]
        )
