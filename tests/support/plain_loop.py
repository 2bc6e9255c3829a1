"""How alarms are raised and judged, in plain loops over one drive.

Written from docs/warnings.md, not from the product's code, and meant to stay that way.
Frames and excursions are rows of the product's tables, in order of time. Times are in seconds.
"""

from collections import namedtuple
from math import inf, isnan

LEFT, RIGHT, BOTH = 1, 2, 3  # bits, so `a & b` asks whether two have a side in common
SIDE = {"left": LEFT, "right": RIGHT}
JITTER = 0.004  # a time this close to a limit is at the limit
PAUSE = 2.0  # alarms closer than this are heard as one
REPEAT = 5.0  # a long alarm counts again this often
DRIFT = 1.0  # m/s, the fastest that an unseen car moves sideways

Alarm = namedtuple("Alarm", "start end side")


def at_most(a, b):
    return a <= b + JITTER


def under(a, b):
    return a < b - JITTER


def raise_alarms(frames, threshold, release):
    """The alarms of a system that gave each frame a `score` and the side that it `fears`."""
    alarms = []
    on = False
    stretch = None
    for frame in frames:
        if frame.since != stretch:
            on = False
            stretch = frame.since
        if not frame.on_duty or isnan(frame.score) or frame.signalling & frame.fears:
            on = False
        elif frame.score >= threshold and (not on or frame.fears != alarms[-1].side):
            alarms.append(Alarm(frame.time, frame.time, frame.fears))
            on = True
        elif on and frame.score >= release * threshold:
            alarms[-1] = alarms[-1]._replace(end=frame.time)
        else:
            on = False
    return alarms


def alarm_of(departure, alarms, excursions, horizon):
    """The departure's alarm, or None."""
    last_ended = -inf
    for other in excursions:
        if other.departure and other.side == departure.side and other.time < departure.time:
            last_ended = other.end
    for alarm in alarms:
        if (
            alarm.side & SIDE[departure.side]
            and at_most(departure.time - horizon, alarm.end)
            and at_most(departure.time - 2 * horizon, alarm.start)
            and under(last_ended, alarm.start)
            and at_most(alarm.start, departure.end)
        ):
            return alarm
    return None


def judge_departures(alarms, excursions, horizon, min_lead):
    """(outcome, lead) for each departure."""
    rows = []
    for excursion in excursions:
        if excursion.departure:
            alarm = alarm_of(excursion, alarms, excursions, horizon)
            if alarm is None:
                rows.append(("missed", None))
            else:
                lead = excursion.time - alarm.start
                rows.append(("timely" if at_most(min_lead, lead) else "late", lead))
    return rows


def as_heard(alarms, departures_alarms):
    """The alarms, each joined with its parts."""
    heard = []
    for alarm in alarms:
        if (
            heard
            and alarm.side == heard[-1].side
            and under(alarm.start - heard[-1].end, PAUSE)
            and alarm not in departures_alarms
        ):
            heard[-1] = heard[-1]._replace(end=alarm.end)
        else:
            heard.append(alarm)
    return heard


def time_to_line(frame, side):
    margin = frame.smooth_left if side == LEFT else frame.smooth_right
    return max(margin, 0) / DRIFT


def unseen_spells(frames):
    """(start, end, side) of each spell in which the car could have been over a line unseen."""
    spells = []
    for side in (LEFT, RIGHT):
        could_reach = -inf
        stretch = None
        for frame in frames:
            must_leave = frame.time - time_to_line(frame, side)
            if frame.since != stretch and could_reach <= must_leave:
                spells.append((could_reach, must_leave, side))
            could_reach = frame.time + time_to_line(frame, side)
            stretch = frame.since
        spells.append((could_reach, inf, side))
    return spells


def judge_moment(moment, side, frames, excursions, unseen, horizon):
    """The outcome of an alarm that counts at this moment; None if a departure stands for it."""

    def under_way_or_soon(start, end):
        return at_most(start, moment + 2 * horizon) and at_most(moment, end)

    near = [e for e in excursions if SIDE[e.side] & side and under_way_or_soon(e.time, e.end)]
    latest = None
    for frame in frames:
        if under(moment, frame.time):
            break
        latest = frame

    if any(e.departure for e in near):
        return None
    if any(e.intended or e.reason == "new_lane" for e in near):
        return "excused"
    if latest and at_most(moment - latest.time, 2 * horizon) and latest.signalling & side:
        return "excused"
    if any(e.reason != "touch" for e in near):
        return "unverifiable"
    if any(line & side and under_way_or_soon(start, end) for start, end, line in unseen):
        return "unverifiable"
    return "false_alarm"


def judge_other_alarms(alarms, frames, excursions, horizon):
    """(moment, side, outcome) for each listed alarm."""
    departures_alarms = [
        alarm_of(e, alarms, excursions, horizon) for e in excursions if e.departure
    ]
    unseen = unseen_spells(frames)
    rows = []
    for alarm in as_heard(alarms, departures_alarms):
        moment = alarm.start
        while at_most(moment, alarm.end):
            outcome = judge_moment(moment, alarm.side, frames, excursions, unseen, horizon)
            if outcome == "false_alarm" or (outcome and moment == alarm.start):
                rows.append((moment, alarm.side, outcome))
            moment += REPEAT
    return rows
