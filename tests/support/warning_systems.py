"""Synthetic warning systems, sound and bad, that know a drive's true path.

Each returns its alarms as a list. `signal` turns those into the column that a car would log.
"""

from typing import NamedTuple

import numpy as np

from lane_departure.logs.sides import SIDES
from lane_departure.logs.simulation.routes import VEHICLE_WIDTH


class Alarm(NamedTuple):
    start: float
    end: float
    side: str


def signal(alarms, time):
    """Return the sides that are warned of at each time, as bits."""
    sides = np.zeros(len(time), dtype=int)
    for alarm in alarms:
        first, after = np.searchsorted(time, [alarm.start, alarm.end])
        sides[first:after] |= SIDES[alarm.side]
    return sides.astype(float)


def when_margin_is(drive, departure, margin):
    """Return when the car passes that margin on its way out, and when on its way back."""
    time = drive.path.time
    margins = drive.path.margins(time, VEHICLE_WIDTH)[departure.side]
    during = np.flatnonzero((time >= departure.time) & (time <= departure.end))
    deepest = time[during[margins[during].argmin()]]
    inside = time[margins > margin]
    return inside[inside < deepest].max(), inside[inside > deepest].min()


def by_time(drive, ahead=1.0, seconds=1.5):
    """Warn `ahead` seconds before each departure: one alarm for each, in their order."""
    departures = drive.departures().itertuples()
    return [Alarm(each.time - ahead, each.time - ahead + seconds, each.side) for each in departures]


def by_position(drive, margin=0.35, seconds=1.0):
    """Warn once, as the car passes that margin on its way to each departure."""
    return [alarm._replace(end=alarm.start + seconds) for alarm in held_on(drive, margin)]


def held_on(drive, margin=0.35):
    """Warn from that margin on the way out until the car has returned to it."""
    departures = drive.departures().itertuples()
    return [Alarm(*when_margin_is(drive, each, margin), each.side) for each in departures]


def beeping(drive, margin=0.35):
    """Beep twice a second for as long as `held_on` warns."""
    beeps = []
    for alarm in held_on(drive, margin):
        starts = np.arange(alarm.start, alarm.end, 0.5)
        beeps += [Alarm(start, start + 0.25, alarm.side) for start in starts]
    return beeps


def silent(drive):
    return []


def always_on(drive):
    return [Alarm(0, np.inf, side) for side in SIDES]


def on_a_timer(drive, period, duty, phase=0.0):
    """Warn of both sides for the share `duty` of every `period` seconds."""
    starts = np.arange(-phase * period, drive.path.time[-1], period)
    return [Alarm(start, start + duty * period, side) for start in starts for side in SIDES]


def alternating(drive, period, duty=1.0, phase=0.0):
    """Warn like `on_a_timer`, but of the left and the right in turn."""
    starts = np.arange(-phase * period, drive.path.time[-1], period)
    sides = list(SIDES)
    return [
        Alarm(start, start + duty * period, sides[number % 2])
        for number, start in enumerate(starts)
    ]


SOUND = (by_time, by_position, held_on, beeping)
