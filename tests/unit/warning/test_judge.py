"""When an alarm is on, and what comes of it."""

import numpy as np
import pandas as pd
import pytest

from lane_departure.logs.drives.account import CAMERA
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.sides import LEFT, RIGHT, SIDES
from lane_departure.warning.driving import Driving
from lane_departure.warning.frame_timeline import Alarms, Scores
from lane_departure.warning.judge import FALSE, KIND_NAMES

SETTINGS = DriveSettings()
TIME = np.arange(600) / 10


def road(departures=(), intended=(), drives=("a",), lost=(99, 99), approach=1.0):
    """A minute of frames for each drive. The crossings are in the last, and take a second.

    The car leaves mid-lane `approach` seconds before each, and takes as long to come back.
    """
    time = TIME[(lost[0] > TIME) | (lost[1] < TIME)]
    calm = {"smooth_left": 0.9, "smooth_right": 0.9, "speed": 20}
    live = {"on_duty": True, "signalling": 0, "vehicle": "v"}
    since = np.where(time > lost[1], lost[1], 0.0)
    frames = pd.concat(
        pd.DataFrame(
            {"drive": name, "time": time, "since": since, "truth_since": since} | calm | live
        )
        for name in drives
    )
    times = np.array([*departures, *intended], dtype=float)
    departs = np.isin(times, departures)
    excursions = pd.DataFrame(
        {"time": times, "end": times + 1, "departure": departs, "intended": ~departs}
    ).assign(drive=drives[-1], vehicle="v", side="left", reason="", found_as="")
    excursions = excursions.assign(
        approach=times - approach, off_centre=times - approach, recovered=times + 1 + approach
    )
    spans = [(0, lost[0], "tracked"), (*lost, "line_lost"), (lost[1], 100, "tracked")]
    account = pd.DataFrame(
        [(name, "v", side, *span) for name in drives for side in SIDES for span in spans],
        columns=["drive", "vehicle", "side", "start", "end", "reason"],
    )
    readings = pd.DataFrame({"drive": drives, "model": CAMERA, "start": 0.0, "end": 100.0})
    none = excursions.head(0).assign(start=0.0, model="")
    tables = {"excursions": excursions, "logged_alarms": none, "readings": readings}
    return Driving(tables | {"tracks": frames, "account": account}, SETTINGS)


def alarms(timeline, scores, threshold=0.5, release=1):
    return timeline.alarms(
        Scores(scores, np.full(len(scores), LEFT)), threshold, threshold * release
    )


def judged(driving, *spans):
    time = driving.timeline.active_frames["time"].to_numpy()
    on = np.any([(start - 0.01 < time) & (end + 0.01 > time) for start, end in spans], axis=0)
    return driving.judge.outcomes(alarms(driving.timeline, on * 1.0))


def false_onsets(outcomes):
    return outcomes.onsets[outcomes.kinds == FALSE]


@pytest.mark.parametrize(
    ("span", "timely", "lead", "false"),
    [
        ((19.3, 19.9), True, 0.75, 0),
        ((19.7, 19.9), False, 0.35, 0),  # late
        ((20.2, 21.0), False, -0.15, 0),  # beyond the line
        ((18.3, 18.6), False, np.nan, 0),  # early, and off again
        ((17.0, 17.5), False, np.nan, 1),
        ((16.0, 19.9), False, np.nan, 1),  # staying on until a crossing comes gains nothing
        ((21.5, 22.0), False, np.nan, 1),
    ],
)
def test_an_alarm_is_judged_by_when_it_begins(span, timely, lead, false):
    driving = road(departures=[20.05])
    outcomes = judged(driving, span)
    assert driving.judge.timely(outcomes.leads).tolist() == [timely]
    assert outcomes.leads[0] == pytest.approx(lead, abs=1e-6, nan_ok=True)
    assert len(false_onsets(outcomes)) == false


def test_beeps_under_two_seconds_apart_are_one_false_alarm():
    onsets = false_onsets(judged(road(), (5, 5.2), (7, 7.1), (9.2, 9.3)))
    assert np.diff(onsets) == pytest.approx([4.2])


def test_an_alarm_that_never_stops_is_not_cheap():
    assert len(false_onsets(judged(road(), (0, 60)))) == 12


def test_alarms_that_are_excused_or_cannot_be_verified_are_counted_apart():
    outcomes = judged(road(intended=[20.0], lost=(40, 45)), (10, 11), (19, 19.5), (39, 39.5))
    assert np.take(KIND_NAMES, outcomes.kinds).tolist() == [
        "false_alarm",
        "excused",
        "unverifiable",
    ]


def test_nothing_carries_over_from_one_drive_to_the_next():
    timeline = road(drives=("a", "b")).timeline
    scores = timeline.smooth(np.r_[TIME > 59, np.full(600, 0.4)], 0.4)
    assert np.flatnonzero(timeline.is_on(alarms(timeline, scores, 0.5, 0.1))).max() == 599


def test_hysteresis_holds_an_alarm_but_never_starts_one():
    scores = np.r_[0.3, 0.6, 0.3, 0.2, 0.3, np.zeros(595)]
    timeline = road().timeline
    assert np.flatnonzero(timeline.is_on(alarms(timeline, scores, 0.6))).tolist() == [1]
    assert np.flatnonzero(timeline.is_on(alarms(timeline, scores, 0.6, 0.5))).tolist() == [1, 2]


@pytest.mark.parametrize("span", [(12.0, 12.3), (12.0, 29.0)])
def test_an_alarm_on_a_slow_approach_is_the_departures_and_never_false(span):
    outcomes = judged(road(departures=[20.0], approach=9), span)
    assert outcomes.leads.tolist() == pytest.approx([8]) and not len(outcomes.onsets)


def test_an_alarm_that_stays_on_after_the_car_is_back_turns_false():
    outcomes = judged(road(departures=[20.0], approach=3), (18, 40))
    assert outcomes.ages.tolist() == [10, 15, 20]


def test_beeps_to_alternating_sides_are_two_endless_alarms():
    driving = road()
    starts = driving.timeline.clock[:400]
    outcomes = driving.judge.outcomes(Alarms(starts, starts, np.tile([LEFT, RIGHT], 200)))
    assert np.bincount(outcomes.sides[outcomes.kinds == FALSE]).tolist() == [0, 8, 8]
