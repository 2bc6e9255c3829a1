"""Makes whole synthetic drives for trying the gate: on a test track, and on rough roads."""

from collections.abc import Sequence

import pandas as pd
from numpy.random import Generator

from lane_departure.logs.sides import SIDES
from lane_departure.logs.simulation import faults
from lane_departure.logs.simulation.routes import TEST_SPEED, Route, Span, TrueDrive

TEST_DRIFTS = (0.2, 0.3, 0.45)  # m/s; any two of them make up the regulation's test

# Each pair is a range from which one value is drawn.
_CALM_SECONDS = (6, 16)  # between two runs on the track
_ROAD_SECONDS = (15, 45)  # between two events on the road
_ROAD_SPEEDS = (15, 33)  # m/s
_ROAD_DRIFTS = (0.05, 0.6)  # m/s
_ROAD_DEPTHS = (0.15, 0.6)  # m
_ROAD_DRIFTS_BACK = (0.08, 0.5)  # m/s
_BEND_CURVATURES = (0.0015, 0.003)  # 1/m
_RIDING_MARGINS = (0.06, 0.12)  # m
_RIDING_SECONDS = (5, 20)
_GYRO_BIASES = (-2, 2)  # °/s

_ROAD_SWAY = 0.25  # m
_CRAWL = 3.0  # m/s in a queue
_DROPPED_SHARE = 0.002  # of the rows
_EXIT_SECONDS = 6.0
_EXIT_CHANCE = 0.2  # for each cruise that is long enough


def track_drive(
    rng: Generator,
    drifts: Sequence[float] = TEST_DRIFTS,
    lane_width: float = 3.6,
    depth: float = 0.5,
    drift_back: float = 0.4,
) -> TrueDrive:
    """Return a drive at 70 km/h on a straight track, with calm driving between its runs.

    Args:
        rng: It draws the order of the runs, and the time between them.
        drifts: There is a run to each side at each of these lateral speeds, in m/s.
        lane_width: In m.
        depth: How far each run goes over the line, in m.
        drift_back: The lateral speed at which the car returns, in m/s.
    """
    route = Route(rng, lane_width)
    route.cruise(rng.uniform(*_CALM_SECONDS))
    for side, drift in _shuffled_runs(rng, drifts):
        route.run(side, drift, depth, drift_back)
        route.cruise(rng.uniform(*_CALM_SECONDS))
    return route.drive()


def road_drive(rng: Generator, seconds: float, lane_width: float = 3.6) -> TrueDrive:
    """Return a drive of at least so many `seconds` on open roads, in lanes of `lane_width` m.

    It has bends, queues, changes of lane and departures of all kinds. Spread among them are the
    runs of the regulation's test.
    """
    route = Route(rng, lane_width)
    test_runs = _shuffled_runs(rng, TEST_DRIFTS)
    route.cruise(rng.uniform(*_ROAD_SECONDS), _ROAD_SWAY)
    while test_runs or route.now < seconds:
        if test_runs:
            route.change_speed(TEST_SPEED)
            route.cruise(rng.uniform(*_CALM_SECONDS))
            route.run(*test_runs.pop())
        route.change_speed(rng.uniform(*_ROAD_SPEEDS))
        route.cruise(rng.uniform(*_CALM_SECONDS), _ROAD_SWAY)
        _add_road_event(route, rng)
        route.cruise(rng.uniform(*_ROAD_SECONDS), _ROAD_SWAY)
    return route.drive()


def roughen(log: pd.DataFrame, drive: TrueDrive, rng: Generator) -> pd.DataFrame:
    """Return the `log` of a `drive` with every fault of a real one, in about a tenth of its time.

    Exits come while the car cruises. All other faults strike at any time, in a departure too.
    """
    duration = drive.path.time[-1]

    def spans(every: float, shortest: float, longest: float) -> list[Span]:
        """Return spans that begin at random, on average one in `every` seconds."""
        starts = rng.uniform(0, duration, rng.poisson(duration / every))
        return [Span(start, start + rng.uniform(shortest, longest)) for start in starts]

    log = faults.pass_exits(log, "right", _exits(drive, rng))
    for side in SIDES:
        confidence = rng.uniform(0, 0.3)
        log = faults.unsure_line(log, side, spans(300, 1, 6), rng, confidence)
        log = faults.blank(log, [side], spans(200, 0.5, 8))
    log = faults.blank(log, list(SIDES), spans(150, 0.2, 5))
    for name in log.filter(regex="^(speed|turn_signal|curvature|warning)"):
        log = faults.blank(log, [str(name)], spans(600, 0.2, 3))
    log = faults.cut_rows(log, spans(300, 0.3, 4))
    log = faults.drop_single_rows(log, _DROPPED_SHARE, rng)
    return faults.bias_gyro(log, rng.uniform(*_GYRO_BIASES))


def _shuffled_runs(rng: Generator, drifts: Sequence[float]) -> list[tuple[str, float]]:
    """Return each side with each drift, in a random order."""
    runs = [(side, drift) for side in SIDES for drift in drifts]
    return [runs[position] for position in rng.permutation(len(runs))]


def _add_road_event(route: Route, rng: Generator) -> None:
    """Add one thing that happens on a road, drawn at random."""
    side = str(rng.choice(list(SIDES)))
    match rng.choice(["departure", "bend", "lane_change", "riding", "queue"]):
        case "departure":
            _add_departure(route, side, rng)
        case "bend":
            with route.bend(rng.choice([-1, 1]) * rng.uniform(*_BEND_CURVATURES)):
                route.cruise(rng.uniform(*_CALM_SECONDS), _ROAD_SWAY)
                _add_departure(route, side, rng)
        case "lane_change":
            route.change_lane(side)
        case "riding":
            route.ride_the_line(side, rng.uniform(*_RIDING_MARGINS), rng.uniform(*_RIDING_SECONDS))
        case "queue":
            route.change_speed(_CRAWL)
            route.cruise(rng.uniform(*_CALM_SECONDS))
            route.change_speed(rng.uniform(*_ROAD_SPEEDS))


def _add_departure(route: Route, side: str, rng: Generator) -> None:
    drift = rng.uniform(*_ROAD_DRIFTS)
    depth = rng.uniform(*_ROAD_DEPTHS)
    route.run(side, drift, depth, drift_back=rng.uniform(*_ROAD_DRIFTS_BACK))


def _exits(drive: TrueDrive, rng: Generator) -> list[Span]:
    """Return the times at which the car passes an exit, each in the middle of a cruise."""
    exits = []
    for cruise in drive.cruises:
        is_long_enough = cruise.end - cruise.start > 2 * _EXIT_SECONDS
        if is_long_enough and rng.random() < _EXIT_CHANCE:
            start = (cruise.start + cruise.end - _EXIT_SECONDS) / 2
            exits.append(Span(start, start + _EXIT_SECONDS))
    return exits
