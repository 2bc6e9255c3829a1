"""A reviewer's verdicts on a drive's excursions, which overrule what the tracker suggests."""

from collections.abc import Sequence

import numpy as np

from lane_departure.core.arrays import Columns
from lane_departure.core.errors import InputError
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.recordings.clocks import difference_modulo_day
from lane_departure.logs.recordings.side_tables import Mark

WITHIN = 1.0  # s
ADDED = "added"
"""As what an excursion was found, if only the review knows of it."""
_MEANS = {"signalled": "intended", "listed": "intended", "new_lane": "intended"}


def reviewed(
    drive: str, excursions: Columns, marks: Sequence[Mark], samples: Columns
) -> tuple[Columns, Columns]:
    """The excursions as the marks leave them, and what each mark did."""
    found = excursions | {
        name: excursions["reason"].astype(object) for name in ("reason", "found_as")
    }
    taken: dict[int, Mark] = {}
    rows = []
    for mark in marks:
        place = _nearest(found, mark)
        if place is None:
            found, place = _with_added(drive, found, mark, samples), len(found["time"])
        if (first := taken.setdefault(place, mark)).verdict != mark.verdict:
            raise InputError("drives.error.review_twice", first=first.line, line=mark.line)
        was = found["reason"][place]
        changes = _MEANS.get(was, was) != mark.verdict
        if changes:
            found["reason"][place] = mark.verdict
        rows.append((*mark, found["time"][place], found["found_as"][place], changes))
    order = np.argsort(found["time"], kind="stable")
    kinds = Mark.__annotations__ | {"excursion_time": float, "found_as": str, "changed": bool}
    applied = {
        name: np.array([row[at] for row in rows], object if kind is str else kind)
        for at, (name, kind) in enumerate(kinds.items())
    }
    return {name: values[order] for name, values in found.items()}, applied


def _nearest(excursions: Columns, mark: Mark) -> int | None:
    distances = difference_modulo_day(excursions["time"] - mark.time)
    distances = np.where(excursions["side"] == mark.side, distances, np.inf)
    return int(distances.argmin()) if (distances <= WITHIN + JITTER).any() else None


def _with_added(drive: str, excursions: Columns, mark: Mark, samples: Columns) -> Columns:
    where = {"line": mark.line, "drive": drive, "time": mark.time}
    time = samples["time"][~np.isnan(samples["time"])]
    if not len(time) or not time[0] - WITHIN <= mark.time <= time[-1] + WITHIN:
        first, last = (time[0], time[-1]) if len(time) else (np.nan, np.nan)
        raise InputError("drives.error.review_outside", first=first, last=last, **where)
    on_side = excursions["side"] == mark.side
    starts = excursions["time"][on_side]
    is_during = (starts <= mark.time) & (mark.time <= excursions["end"][on_side])
    # A departure added in the midst of an excursion would count that one twice.
    if not mark.added and (mark.verdict != "departure" or is_during.any()):
        nearest = sorted(starts, key=lambda start: abs(start - mark.time))[:1]
        key = "drives.error.review_unmatched" if nearest else "drives.error.review_no_excursion"
        side = InputError(f"drives.events.side_{mark.side}")
        raise InputError(key, side=side, nearest=nearest[0] if nearest else 0, **where)
    if not mark.added and (np.abs(excursions["time"] - mark.time) <= WITHIN).any():
        raise InputError("drives.error.review_other_side", **where)
    speed = samples["speed"][np.searchsorted(time[:-1], mark.time)]
    added = {"time": mark.time, "approach": mark.time, "end": mark.time + WITHIN, "speed": speed}
    texts = {"side": mark.side, "reason": ADDED, "found_as": ADDED}
    return {
        name: np.append(values, np.array((added | texts).get(name, _blank(values)), values.dtype))
        for name, values in excursions.items()
    }


def _blank(values: np.ndarray) -> object:
    return False if values.dtype == bool else np.nan
