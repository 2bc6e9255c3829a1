"""Applies a reviewer's verdicts on a drive's excursions, which overrule what the tracker suggests.

Each line of the review is a `Mark`: a time, a side and a verdict.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lane_departure.core.arrays import Columns, Floats
from lane_departure.core.errors import InputError
from lane_departure.logs.drives.records import as_columns
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.recordings.clocks import difference_modulo_day
from lane_departure.logs.recordings.side_tables import Mark

WITHIN = 1.0  # s between a mark and the excursion that it means, at the most
ADDED = "added"
"""The `found_as` of an excursion that only the review knows of."""
# These reasons already say what the verdict `intended` says, so that verdict leaves them alone.
_INTENDED_REASONS = ("signalled", "listed", "new_lane")


class _Effect(NamedTuple):
    """The effect of one mark on the excursion that it means."""

    excursion_time: float
    found_as: str
    changed: bool


def apply_review(
    drive: str, excursions: Columns, marks: Sequence[Mark], samples: Columns
) -> tuple[Columns, Columns]:
    """Return the excursions as the marks leave them, and a row for each mark with what it did.

    The excursions gain the column `found_as`, which keeps their `reason` from before the review.

    Args:
        drive: The drive's name, for messages.
        excursions: A row for each excursion that was found.
        marks: The review's lines for this drive.
        samples: The drive's samples, which give its time span and an added excursion's speed.
    """
    # `astype` copies, so the two columns can change independently.
    reviewed = excursions | {
        "reason": excursions["reason"].astype(object),
        "found_as": excursions["reason"].astype(object),
    }
    first_marks: dict[int, Mark] = {}
    effects = []
    for mark in marks:
        row = _matching_excursion(reviewed, mark)
        if row is None:
            row = len(reviewed["time"])
            reviewed = _with_added_excursion(drive, reviewed, mark, samples)
        first_mark = first_marks.setdefault(row, mark)
        if first_mark.verdict != mark.verdict:
            raise InputError("drives.error.review_twice", first=first_mark.line, line=mark.line)
        reason = reviewed["reason"][row]
        verdict_so_far = "intended" if reason in _INTENDED_REASONS else reason
        changed = verdict_so_far != mark.verdict
        if changed:
            reviewed["reason"][row] = mark.verdict
        effects.append(_Effect(reviewed["time"][row], reviewed["found_as"][row], changed))

    order = np.argsort(reviewed["time"], kind="stable")
    in_time_order = {name: values[order] for name, values in reviewed.items()}
    applied_marks = as_columns(marks, Mark) | as_columns(effects, _Effect)
    return in_time_order, applied_marks


def _matching_excursion(excursions: Columns, mark: Mark) -> int | None:
    """Return the row of the nearest excursion on the mark's side, or None if none is near."""
    distances = difference_modulo_day(excursions["time"] - mark.time)
    distances = np.where(excursions["side"] == mark.side, distances, np.inf)
    if not (distances <= WITHIN + JITTER).any():
        return None
    return int(distances.argmin())


def _with_added_excursion(drive: str, excursions: Columns, mark: Mark, samples: Columns) -> Columns:
    """Return the excursions with one more at the end, for a mark that matches none of them."""
    time = samples["time"][~np.isnan(samples["time"])]
    _check_within_drive(drive, mark, time)
    if not mark.added:
        _check_means_new_departure(drive, mark, excursions)
    # This is the first sample from the mark on. Leaving out the last time makes that the fallback.
    sample = np.searchsorted(time[:-1], mark.time)
    added = {
        "time": mark.time,
        "approach": mark.time,
        "off_centre": mark.time,
        "end": mark.time + WITHIN,
        "recovered": mark.time + WITHIN,
        "gap": 0.0,
        "speed": samples["speed"][sample],
        "side": mark.side,
        "reason": ADDED,
        "found_as": ADDED,
    }
    extended = {}
    for name, values in excursions.items():
        blank = False if values.dtype == bool else np.nan
        new_value = np.array(added.get(name, blank), values.dtype)
        extended[name] = np.append(values, new_value)
    return extended


def _check_within_drive(drive: str, mark: Mark, time: Floats) -> None:
    """Raise `InputError` if a mark lies outside the drive, whose samples have these times."""
    first = time[0] if len(time) else np.nan
    last = time[-1] if len(time) else np.nan
    if not first - WITHIN <= mark.time <= last + WITHIN:
        raise InputError(
            "drives.error.review_outside", first=first, last=last, **_location(drive, mark)
        )


def _check_means_new_departure(drive: str, mark: Mark, excursions: Columns) -> None:
    """Raise `InputError` if a mark that matches no excursion seems to be meant for one."""
    is_on_side = excursions["side"] == mark.side
    starts = excursions["time"][is_on_side]
    ends = excursions["end"][is_on_side]
    # A departure added in the midst of an excursion would count that one twice.
    is_during_excursion = ((starts <= mark.time) & (mark.time <= ends)).any()
    if mark.verdict != "departure" or is_during_excursion:
        key = "drives.error.review_unmatched" if len(starts) else "drives.error.review_no_excursion"
        nearest = min(starts, key=lambda start: abs(start - mark.time), default=0)
        # An error as a value is worded in the user's language, like the message around it.
        side = InputError(f"drives.events.side_{mark.side}")
        raise InputError(key, side=side, nearest=nearest, **_location(drive, mark))
    # None is this near on the mark's own side, or it would have matched.
    is_near = np.abs(excursions["time"] - mark.time) <= WITHIN
    if is_near.any():
        raise InputError("drives.error.review_other_side", **_location(drive, mark))


def _location(drive: str, mark: Mark) -> dict[str, object]:
    """Return the values by which a message points to a mark."""
    return {"line": mark.line, "drive": drive, "time": mark.time}
