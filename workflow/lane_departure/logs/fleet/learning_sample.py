"""Draws from a large fleet the bounded samples that systems are fitted and tuned on.

A fleet with up to `MOST_ROWS` frames to learn from is used whole. Of a larger one there are two
samples. Each is spread evenly over every vehicle's driving, so that no seed or shard decides it.

- The *frames* are taken at even steps, and so keep the true share of departures. Where departures
  are rare, those that this passes over are kept too, as *further* ones that only teach the fits.
- The *stretches* are 20 s long, since an alarm needs unbroken driving. Those with a departure are
  kept at one rate, and the others at a rate of their own, with a weight that makes up for it.
"""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Mask, Tables
from lane_departure.core.errors import InputError
from lane_departure.logs.drives.spans import Spans
from lane_departure.logs.fleet.drive_tables import lies_in

MOST_ROWS = 200_000
# Where departures are very rare, the sample grows until it holds so many frames before one.
_FEWEST_DEPARTURE_FRAMES = 100
_MOST_ROWS_IF_RARE = 600_000
_MOST_DEPARTURE_FRAMES = 10_000  # Further ones are added up to about this number.

_STRETCH = 20  # s
_MOST_DEPARTING_STRETCHES = 1000
_MOST_OTHER_STRETCHES = 500
# Systems run for so long around a stretch, so that an alarm can begin before it and end after it.
_SECONDS_BEFORE = 10
_SECONDS_AFTER = 3


def count_by_stretch(frames: pd.DataFrame, excursions: pd.DataFrame) -> pd.DataFrame:
    """Return a row of counts for each `stretch` of each `drive` that has a frame or a departure.

    `frames` counts all, `active` those on duty, `used` those to learn from, and `ahead` those of
    the latter that a departure follows. `departures` counts the departures themselves.
    """
    of_frames = frames[["vehicle", "drive", "time", "used"]].assign(
        frames=1, active=frames["on_duty"], ahead=_is_before_departure(frames)
    )
    departures = excursions.loc[excursions["departure"], ["vehicle", "drive", "time"]]
    sums = []
    for table in (of_frames, departures.assign(departures=1)):
        table = table.assign(stretch=_stretch_of(table)).drop(columns="time")
        sums.append(table.groupby(["vehicle", "drive", "stretch"]).sum())
    return sums[0].join(sums[1], how="outer").fillna(0).astype(int).reset_index()


def vehicle_counts(stretches: pd.DataFrame) -> pd.DataFrame:
    """Return each `vehicle` that has frames, with its active `frames` and its `departures`.

    Neither count depends on the horizon, and so the split does not.
    """
    sums = stretches.groupby("vehicle")[["frames", "active", "departures"]].sum()
    with_frames = sums[sums["frames"] > 0].drop(columns="frames")
    return with_frames.rename(columns={"active": "frames"}).reset_index()


def sample_frames(shards: Iterable[pd.DataFrame], stretches: pd.DataFrame) -> Tables:
    """Return the tables `sampled_frames`, `frames` and `further_frames`, in order of the drives.

    `frames` are those of the first to learn from, each with the number of its `row`.

    Args:
        shards: All frames, in tables of whole drives. They are taken one at a time.
        stretches: What `count_by_stretch` gave for all of them, with each one's `fold`.
    """
    by_drive = stretches.groupby(["fold", "vehicle", "drive"])[["frames", "used", "ahead"]].sum()
    used_count = by_drive["used"].sum()
    ahead_count = by_drive["ahead"].sum()
    rate_if_rare = min(
        _rate(ahead_count, _FEWEST_DEPARTURE_FRAMES), _rate(used_count, _MOST_ROWS_IF_RARE)
    )
    rate = max(_rate(used_count, MOST_ROWS), rate_if_rare)
    further_rate = _rate(ahead_count, _MOST_DEPARTURE_FRAMES)
    # A fold's frames before a departure are numbered through its drives, and so are its others.
    # The number 0 is always picked, so every fold keeps both classes.
    counts = by_drive[["ahead"]].assign(others=by_drive["frames"] - by_drive["ahead"])
    in_earlier_drives = (counts.groupby("fold").cumsum() - counts).droplevel(["fold", "vehicle"])

    sampled = []
    further = []
    for frames in shards:
        is_ahead = _is_before_departure(frames)
        drive_numbers, drives = pd.factorize(frames["drive"])
        first_numbers = in_earlier_drives.loc[drives, ["others", "ahead"]].to_numpy()
        numbers = first_numbers[drive_numbers, is_ahead.astype(int)]
        numbers += frames.groupby([drive_numbers, is_ahead]).cumcount().to_numpy()
        is_sampled = _is_picked(numbers, rate)
        is_further = is_ahead & ~is_sampled & _is_picked(numbers, further_rate)
        sampled.append(frames[is_sampled])
        further.append(frames[is_further & (further_rate > rate)])

    sample = _in_order_of_drives(sampled)
    used = sample[sample["used"]]
    return {
        "sampled_frames": sample,
        "frames": used.assign(row=np.arange(1, len(used) + 1)),
        "further_frames": _in_order_of_drives(further),
    }


def sample_stretches(stretches: pd.DataFrame) -> pd.DataFrame:
    """Return the `drive`, `stretch` and `weight` of those to tune alarms on, from all `stretches`.

    Each of those has its `fold`, and every fold keeps some.
    """
    stretches = stretches.sort_values(["vehicle", "drive", "stretch"])
    if stretches["used"].sum() <= MOST_ROWS:
        return stretches[["drive", "stretch"]].assign(weight=1.0)
    departing = stretches[stretches["departures"] > 0]
    others = stretches[stretches["departures"] == 0]
    departing_rate = _rate(len(departing), _MOST_DEPARTING_STRETCHES)
    other_rate = _rate(len(others), _MOST_OTHER_STRETCHES)
    picked = []
    for table, rate in ((departing, departing_rate), (others, other_rate)):
        numbers = table.groupby("fold").cumcount().to_numpy().astype(np.int64)
        picked.append(table[_is_picked(numbers, rate)].assign(weight=departing_rate / rate))
    return pd.concat(picked)[["drive", "stretch", "weight"]]


def within_stretches(tables: Mapping[str, pd.DataFrame], picked: pd.DataFrame) -> Tables:
    """Return a shard's `tracks`, and its tables of events, as far as they touch the `picked` ones.

    Each frame gets the `weight` of its stretch, or 0 if it only lies around one.
    """
    tracks = tables["tracks"]
    picked = picked[picked["drive"].isin(tracks["drive"].unique())]
    spans = {}
    for drive, numbers in picked.groupby("drive")["stretch"]:
        starts = numbers.to_numpy(float) * _STRETCH
        spans[str(drive)] = Spans.merging(
            starts - _SECONDS_BEFORE, starts + _STRETCH + _SECONDS_AFTER
        )

    tracks = tracks[lies_in(tracks, spans)]
    weights = picked.set_index(["drive", "stretch"])["weight"]
    keys = pd.MultiIndex.from_arrays([tracks["drive"], _stretch_of(tracks)])
    tracks = tracks.assign(weight=weights.reindex(keys, fill_value=0).to_numpy())
    # Nothing may carry on across driving that is left out, so a segment begins with each span.
    span_starts = np.empty(len(tracks))
    for name, rows in tracks.groupby("drive").indices.items():
        own = spans[str(name)]
        span_starts[rows] = own.starts[np.searchsorted(own.ends, tracks["time"].to_numpy()[rows])]
    for column in ("since", "truth_since"):
        tracks[column] = np.maximum(tracks[column], span_starts)

    within = {"tracks": tracks}
    for key in tables.keys() - within.keys():
        table = tables[key]
        with_times = table if "time" in table else table.rename(columns={"start": "time"})
        within[key] = table[lies_in(with_times, spans, end="end")]
    return within


def require_departures(
    stretches: pd.DataFrame, crossings: pd.DataFrame, folds: int, width: float
) -> None:
    """Raise `InputError` unless the test rows and every fold can each get a vehicle that departs.

    Args:
        stretches: What `count_by_stretch` gave for all drives.
        crossings: The table of that name.
        folds: The number of folds in the cross-validation.
        width: The setting `vehicle_width` in m, which the message quotes.
    """
    departing = stretches[stretches["ahead"] > 0]
    if departing.empty:
        signalled = crossings["signalled"].sum()
        raise InputError("drives.error.no_departures", signalled=signalled, width=width)
    vehicles = departing["vehicle"].nunique()
    drives = departing["drive"].nunique()
    needed = folds + 1
    if vehicles < needed:
        key = "few_vehicles" if drives >= needed else "few_drives"
        raise InputError(f"drives.error.{key}", vehicles=vehicles, drives=drives, needed=needed)


def _is_before_departure(frames: pd.DataFrame) -> Mask:
    """Return which frames are to be learnt from, and have a departure ahead."""
    return np.asarray(frames["used"] & (frames["departure"] == 1))


def _stretch_of(table: pd.DataFrame) -> Integers:
    return np.asarray(table["time"].to_numpy(float) // _STRETCH, dtype=np.int64)


def _rate(available: int, wanted: int) -> float:
    return wanted / max(available, wanted)


def _is_picked(numbers: Integers, rate: float) -> Mask:
    """Return which of these numbers from 0 to keep at a `rate`: at 0.4, 0, 3, 5 and so on."""
    kept_so_far: Floats = np.floor(numbers * rate)
    return np.asarray(kept_so_far > np.floor((numbers - 1) * rate))


def _in_order_of_drives(tables: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables).sort_values("drive", kind="stable", ignore_index=True)
