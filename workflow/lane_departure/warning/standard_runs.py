"""Finds the runs on which the standard tests a system, and decides which of them can be judged.

A *run* is one approach of the car to a line, ending in an excursion. Nothing here depends on the
system, so it is worked out once for all of them:

- When the car set out towards the line.
- When it passed the *latest margin*, by which the standard demands a warning.
- Whether the run is excluded. It may be out of the standard's scope: intended, at another speed or
  drift, on a bend, or turned back in time. Or the tracker may not have seen enough of it.

A dropout that could hide a whole run is listed too, so that it cannot drop out unseen.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Mask
from lane_departure.core.contracts import IN_DOUBT
from lane_departure.logs.drives.crossings import UNSEEN_DRIFT
from lane_departure.logs.drives.review import ADDED
from lane_departure.logs.drives.spans import Spans
from lane_departure.logs.drives.timeline import JITTER
from lane_departure.logs.settings import Standard
from lane_departure.logs.sides import SIDES
from lane_departure.logs.units import KMH_PER_MPS
from lane_departure.warning.coverage import meets_on_side, spans_of
from lane_departure.warning.driving import Driving
from lane_departure.warning.frame_timeline import FrameTimeline

_STRAIGHT = 0.001  # 1/m; a road that bends less counts as straight
_LONGEST_GAP_IN_DRIFT = 0.3  # s; across a longer gap, the measured drift excuses nothing
_MEETS_WITHIN = 1  # s; an excursion this close to a dropout stands for it in the table
# A drift may lie outside the standard's range by its own error, which is kept within these limits.
_LEAST_DRIFT_TOLERANCE = 0.005  # m/s
_MOST_DRIFT_TOLERANCE = 0.08  # m/s
_FRAMES_AHEAD = 100  # after an excursion, within which the line is looked for again
# The reasons of excursions whose approach the tracker followed, and of those where it did not.
_FOLLOWED_REASONS = ("departure", "touch", "lines_lost")
_UNCLEAR_REASONS = sorted({*IN_DOUBT, "slow"} - {"touch", "signal_unknown"})


class _Passage(NamedTuple):
    """The two times, on the common clock, between which the car passed the latest margin.

    They are equal if the tracker saw it pass. Both are infinite if the car was seen to turn back.
    """

    safe_until: float
    """Until when the car is known to be short of that margin."""
    beyond_at: float
    """When it is first known to be beyond that margin, or infinity if it never is."""


def standard_runs(driving: Driving, standard: Standard) -> pd.DataFrame:
    """Return a row for each approach to a line, and for each dropout that may hide one.

    `excluded` says why no system can be judged on the run, or is "". A dropout has the `side` "".
    An approach has the columns of its excursion, and these times on the common clock:

    - `set_out`: when the car began to move towards the line, and no earlier than the next.
    - `earlier_end`: just after the end of the earlier excursions on that side.
    - `safe_until` and `beyond_at`: the two times between which it passed the latest margin.

    `may_pass` marks a crossing that is out of scope only because the car turned back in time. The
    regulation's test need only cross the marking, so such a run passes if it was warned of.
    """
    approaches = _approaches(driving, standard)
    hidden = _runs_hidden_in(driving, standard)
    return pd.concat([approaches, hidden], ignore_index=True)


def _approaches(driving: Driving, standard: Standard) -> pd.DataFrame:
    """Return a row for each excursion, except for the second half of a lane change."""
    timeline = driving.timeline
    runs = driving.excursions.query("reason != 'new_lane'")
    runs = _with_trackers_doubts(runs)
    runs = _with_set_out(runs)
    passages = list(_passages(timeline, runs, standard.margin))
    runs = runs.assign(
        safe_until=np.array([passage.safe_until for passage in passages], dtype=float),
        beyond_at=np.array([passage.beyond_at for passage in passages], dtype=float),
    )
    excluded = _exclusions(runs, driving, standard)
    may_pass = (excluded == "turned_back") & runs["departure"] & ~_is_other_drift(runs, standard)
    return runs.assign(excluded=excluded, may_pass=may_pass)


def _with_trackers_doubts(runs: pd.DataFrame) -> pd.DataFrame:
    """Return the runs, with the tracker's `reason` back on unclear ones that a review confirmed.

    A review says that the car crossed, but not what the tracker failed to see of the approach.
    """
    was_unclear = runs["departure"] & runs["found_as"].isin([*_UNCLEAR_REASONS, ADDED])
    trackers_reasons = runs["found_as"].replace(ADDED, "never_seen")
    return runs.assign(reason=runs["reason"].mask(was_unclear, trackers_reasons))


def _with_set_out(runs: pd.DataFrame) -> pd.DataFrame:
    """Return the runs with `set_out` and `earlier_end`.

    An approach cannot begin before the earlier excursions on its side have ended, touches aside.
    """
    # If a departure, a touch and a departure on one side end at 12, 20 and 31 s, the earlier ones
    # have ended by minus infinity, 12 and 12 s.
    ends = runs["end_clock"].mask(runs["reason"] == "touch", -np.inf)
    latest_end_so_far = ends.groupby(runs["side"]).cummax()
    earlier_end = latest_end_so_far.groupby(runs["side"]).shift(fill_value=-np.inf) + 2 * JITTER

    return runs.assign(set_out=np.maximum(runs["set_out"], earlier_end), earlier_end=earlier_end)


def _exclusions(runs: pd.DataFrame, driving: Driving, standard: Standard) -> np.ndarray:
    """Return for each run the first reason why no system can be judged on it, or else "".

    An excuse needs evidence. A bend must be in the logged curvature, since a gyro's bias looks just
    like one. And a gap in the line's readings may hide a faster drift, or a deeper crossing.
    """
    is_followed = runs["reason"].isin(_FOLLOWED_REASONS)
    is_other_drift = is_followed & _is_other_drift(runs, standard)
    has_turned_back = is_followed & np.isinf(runs["safe_until"])
    may_have_gone_on = runs["closest"] - UNSEEN_DRIFT * runs["gap"] / 2 <= standard.margin
    may_have_gone_on |= meets_on_side(
        driving.account.line_gaps,
        runs["start_clock"].to_numpy(float),
        runs["end_clock"].to_numpy(float) + JITTER,
        runs["side_bit"].to_numpy(np.int64),
    )
    is_drift_known = runs["gap"] <= _LONGEST_GAP_IN_DRIFT
    conditions = {
        "intended": runs["intended"],
        "tracker_error": runs["reason"] == "tracker_error",
        "speed": _is_other_speed(runs["speed"], runs["speed"], standard)
        | (runs["reason"] == "slow"),
        "bend": runs["curvature"].abs() > _STRAIGHT,
        "turned_back": has_turned_back & ~may_have_gone_on,
        "drift": is_other_drift & is_drift_known,
        "lines_lost": is_other_drift | (is_followed & runs["drift"].isna()),
        "": is_followed,
    }
    # Any other excursion is in doubt, and is excluded for the reason that it is in doubt.
    own_reasons = runs["reason"].to_numpy(str)
    return np.select(list(conditions.values()), list(conditions), default=own_reasons)


def _is_other_drift(runs: pd.DataFrame, standard: Standard) -> "pd.Series[bool]":
    """Return whether each run's drift lies outside the standard's range, by more than its error."""
    gentlest, steepest = standard.drifts
    tolerance = runs["drift_error"].clip(_LEAST_DRIFT_TOLERANCE, _MOST_DRIFT_TOLERANCE)
    # A car that was lost on its way may have sped up unseen, so its drift is never too gentle.
    is_too_gentle = (runs["drift"] < gentlest - tolerance) & (runs["reason"] != "lines_lost")
    return is_too_gentle | (runs["drift"] > steepest + tolerance)


def _passages(
    timeline: FrameTimeline, runs: pd.DataFrame, latest_margin: float
) -> Iterator[_Passage]:
    """Yield when the car passed the latest margin (in m) on each of the runs."""
    firsts, crossings, lasts = (
        timeline.frame_at(runs[column].to_numpy(float))
        for column in ("set_out", "start_clock", "end_clock")
    )
    # A latest margin inside the lane is passed before the line is, so the search starts earlier.
    search_starts = firsts if latest_margin > 0 else crossings
    drive_stops = np.searchsorted(timeline.drive_numbers, timeline.drive_numbers[lasts], "right")
    stops = np.minimum(lasts + _FRAMES_AHEAD, drive_stops)
    is_seen = {side: timeline.tracks[f"seen_{side}"].to_numpy(bool) for side in SIDES}
    all_margins = {side: timeline.tracks[f"smooth_{side}"].to_numpy(float) for side in SIDES}

    for i, (side, closest) in enumerate(zip(runs["side"], runs["closest"], strict=True)):
        seen = firsts[i] + np.flatnonzero(is_seen[side][firsts[i] : stops[i]])
        frames = _frames_around(seen, search_starts[i], lasts[i])
        if not len(frames):
            yield _Passage(safe_until=-np.inf, beyond_at=np.inf)
            continue
        times = timeline.clock[frames]
        margins = all_margins[side][frames]
        # The line was lost after a frame if the next one here is not its neighbour in one segment.
        is_lost_between = timeline.begins_segment[frames[1:]] | (np.diff(frames) > 1)
        is_lost_after = np.append(is_lost_between, True)
        if closest <= latest_margin:
            yield _known_passage(times, margins, is_lost_after, latest_margin)
        else:
            is_lost_after &= frames <= lasts[i]
            yield _possible_passage(times, margins, is_lost_after, latest_margin)


def _frames_around(seen: Integers, search_from: int, last: int) -> Integers:
    """Return those `seen` frames from the last up to `search_from` to the first after `last`.

    If the line was seen at the frames 3, 4, 7, 8, 12 and 13, then a search from 5 to 9 gives 4, 7,
    8 and 12.
    """
    last_before = np.searchsorted(seen, search_from, side="right") - 1
    first_after = np.searchsorted(seen, last, side="right")
    return seen[max(last_before, 0) : first_after + 1]


def _known_passage(
    times: Floats, margins: Floats, is_lost_after: Mask, latest_margin: float
) -> _Passage:
    """Return the passage of a car that reached the latest margin, from the frames that saw it."""
    # The frames may miss the very peak of the excursion. The deepest frame then stands for it.
    is_beyond = margins <= max(latest_margin, margins.min())
    beyond = int(is_beyond.argmax())  # the first such frame
    if beyond == 0:
        return _Passage(safe_until=-np.inf, beyond_at=times[beyond])
    before = beyond - 1
    if is_lost_after[before]:
        return _Passage(safe_until=times[before], beyond_at=times[beyond])
    # `interp` needs rising values, so the falling margins are negated.
    pair = [before, beyond]
    moment = times[before] + np.interp(-latest_margin, -margins[pair], times[pair] - times[before])
    return _Passage(safe_until=moment, beyond_at=moment)


def _possible_passage(
    times: Floats, margins: Floats, is_lost_after: Mask, latest_margin: float
) -> _Passage:
    """Return the passage of a car that was never seen to reach the latest margin.

    It may have done so while the line was lost, if that left the time to get there and back.
    """
    # After the last frame the line is never found again, which leaves all the time there is.
    next_margins = np.append(margins[1:], 0)
    seconds_to_next = np.diff(times, append=np.inf)
    seconds_there_and_back = (margins + next_margins - 2 * latest_margin) / UNSEEN_DRIFT
    may_hide_passage = is_lost_after & (seconds_there_and_back <= seconds_to_next)
    if may_hide_passage.any():
        return _Passage(safe_until=times[may_hide_passage.argmax()], beyond_at=np.inf)
    return _Passage(safe_until=np.inf, beyond_at=np.inf)


def gaps_in_scope(driving: Driving, standard: Standard) -> dict[int, Spans]:
    """Return by side the time in which a run at the standard's speeds may have gone unseen."""
    table = driving.account.table
    at_other_speed = table[_is_other_speed(table["slowest"], table["fastest"], standard)]
    return {
        bit: driving.account.line_gaps[bit]
        - spans_of(at_other_speed[at_other_speed["side"] == side])
        for side, bit in SIDES.items()
    }


def _runs_hidden_in(driving: Driving, standard: Standard) -> pd.DataFrame:
    """Return an excluded run for each dropout that no excursion stands for."""
    dropouts = driving.dropouts
    excursions = spans_of(driving.excursions.query("reason != 'new_lane'"))
    starts = dropouts["start_clock"].to_numpy(float) - _MEETS_WITHIN
    ends = dropouts["end_clock"].to_numpy(float) + _MEETS_WITHIN
    alone = dropouts[~excursions.meets(starts, ends)]
    is_other_speed = _is_other_speed(alone["slowest"], alone["fastest"], standard)
    excluded = np.where(is_other_speed, "speed", "never_seen")
    return alone[["drive", "time", "speed"]].assign(side="", excluded=excluded, may_pass=False)


def _is_other_speed(
    slowest: "pd.Series[float]", fastest: "pd.Series[float]", standard: Standard
) -> "pd.Series[bool]":
    """Return whether each range of speeds, in m/s, is known to lie outside the standard's."""
    lowest, highest = standard.speeds
    return ((KMH_PER_MPS * fastest).round() < lowest) | ((KMH_PER_MPS * slowest).round() > highest)
