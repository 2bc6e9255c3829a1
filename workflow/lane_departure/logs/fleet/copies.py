"""Finds driving that the logs hold twice: a copied file, a cut copy, or clips that overlap.

Each run of readings gets a hash, and the runs whose hash ends in certain digits are kept. Any copy
keeps the same ones, wherever it was cut and whatever its clock.
"""

import hashlib

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Columns
from lane_departure.logs.drives.signals import readings
from lane_departure.logs.units import WARNING

_RUN, _ONE_IN = 64, 8  # readings in a run; the share of runs that is kept
_MIX = np.uint64(0x9E3779B97F4A7C15)
# A steady drift can be driven twice, but not so many small changes of direction.
_FEWEST_TURNS = 30
_WARM_UP = 2.0  # s at the start of a cut copy, in which a slower signal may still be unread


def digest(name: str, vehicle: str, logged: Columns) -> str:
    """The same for a copied file, whatever it is called."""
    own_name = name if logged["named_in_log"][0] else ""
    content = hashlib.sha256(f"{own_name}/{vehicle if logged['has_vehicle'][0] else ''}".encode())
    for _, values in sorted(readings(logged).items()):
        content.update(values[~np.isnan(values)].data)
    return content.hexdigest()


def fingerprints(samples: Columns) -> Columns:
    """For each run kept: its `hash`, and the `place`, `time` and count of `turns` at its start."""
    rows = np.flatnonzero(~np.isnan(samples["time"] + samples["left"] + samples["right"]))
    warnings = sorted(name for name in samples if name.startswith(WARNING))
    hashes = np.zeros(len(rows), dtype=np.uint64)
    for name in ("left", "right", "speed", "turn_signal", *warnings):
        values = np.round(1000 * np.nan_to_num(samples[name][rows])).astype(np.int64)
        hashes = (hashes + values.view(np.uint64)) * _MIX
        hashes ^= hashes >> np.uint64(29)
    totals = np.cumsum(hashes)
    runs = totals[_RUN:] - totals[:-_RUN]
    kept = np.flatnonzero(runs % np.uint64(_ONE_IN) == 0)
    moves = np.diff(samples["left"][rows])
    moved = np.flatnonzero(moves)
    turns = np.searchsorted(moved[1:][np.diff(moves[moved] > 0)], kept)
    return {"hash": runs[kept], "place": kept, "time": samples["time"][rows[kept]], "turns": turns}


def mark_copies(drives: pd.DataFrame, prints: pd.DataFrame) -> pd.DataFrame:
    """Adds `copy_of`, or else `overlaps` with the times `overlap_start` and `overlap_end`.

    The longer drive is the original, and of two alike the one with the shorter name.
    """
    ranked = drives.assign(letters=drives["drive"].str.len())
    ranked = ranked.sort_values(["lane_rows", "letters", "drive"], ascending=[False, True, True])
    original = ranked.groupby("digest")["drive"].transform("first")
    marked = ranked.assign(
        copy_of=original.where(original != ranked["drive"], ""),
        overlaps="",
        overlap_start=np.nan,
        overlap_end=np.nan,
    ).set_index("drive")
    pairs = _likely_pairs(prints, marked.index[marked["copy_of"] == ""])
    by_drive = dict(iter(prints.groupby("drive"))) if pairs else {}
    for name, other, shift in pairs:
        ours, theirs = (marked.loc[drive_name].to_dict() for drive_name in (name, other))
        is_whole = shift >= 0 and shift + ours["lane_rows"] <= theirs["lane_rows"]
        # A log that gives the very same run two names, for one vehicle, is taken at its word.
        is_repeat = ours["named_as"] == theirs["named_as"] != ""
        if ours["copy_of"] or (is_repeat and is_whole and ours["lane_rows"] == theirs["lane_rows"]):
            continue
        lag = _lag(by_drive[name], by_drive[other], shift, theirs["lane_rows"])
        if lag is not None and is_whole:
            marked.loc[name, ["copy_of", "overlaps"]] = other, ""
        elif lag is not None and not ours["overlaps"]:
            start = max(ours["start"], theirs["start"] + lag)
            end = min(ours["end"], theirs["end"] + lag)
            marked.loc[name, "overlaps"] = other
            marked.loc[name, "overlap_start"] = start
            marked.loc[name, "overlap_end"] = end
    return marked.sort_index().reset_index()


def is_copied(table: pd.DataFrame, drives: pd.DataFrame, time: str = "time") -> "pd.Series[bool]":
    """For each row, whether another drive holds that moment of its drive too."""
    marks = (
        drives.set_index("drive")[["copy_of", "overlap_start", "overlap_end"]]
        .loc[table["drive"]]
        .set_axis(table.index)
    )
    is_shared = table[time].between(marks["overlap_start"], marks["overlap_end"])
    return is_shared | (marks["copy_of"] != "")


def _likely_pairs(prints: pd.DataFrame, ranked: "pd.Index[str]") -> list[tuple[str, str, int]]:
    """A drive, a higher-ranked one with some of the same runs, and their shift in rows."""
    if len(ranked) < 2 or prints.empty:
        return []
    prints = prints[prints["hash"].duplicated(keep=False) & prints["drive"].isin(ranked)]
    prints = prints.drop_duplicates(["drive", "hash"], keep=False)  # such as those of a standstill
    prints = prints.iloc[np.argsort(ranked.get_indexer(pd.Index(prints["drive"])), kind="stable")]
    first = prints.groupby("hash")[["drive", "place"]].transform("first")
    found = prints.assign(other=first["drive"], shift=first["place"] - prints["place"])
    pairs = found[found["drive"] != found["other"]].value_counts(["drive", "other", "shift"])
    return [pair for pair, count in pairs.to_dict().items() if count >= 3]  # type: ignore[misc]


def _lag(ours: pd.DataFrame, theirs: pd.DataFrame, shift: int, their_rows: int) -> float | None:
    """Between the two clocks, if the drives agree wherever they would overlap.

    Runs that only begin alike are no copies.
    """
    inside = ours[(ours["place"] + shift).between(0, their_rows - _RUN - 1)]
    same = inside.assign(place=inside["place"] + shift).merge(theirs, on=["place", "hash"])
    must_agree = inside["place"][inside["time"] >= inside["time"].min() + _WARM_UP] + shift
    if not must_agree.isin(same["place"]).all() or np.ptp(inside["turns"]) < _FEWEST_TURNS:
        return None
    return float((same["time_x"] - same["time_y"]).median())
