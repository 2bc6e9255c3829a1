"""Finds driving that the logs hold twice: a copied file, a cut copy, or clips that overlap.

Each run of 64 readings gets a hash, and the runs whose hash is a multiple of 8 are kept as the
drive's fingerprints. Any copy keeps the same runs, wherever it was cut and whatever its clock.
"""

import hashlib
import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Columns, Floats, Integers
from lane_departure.logs.drives.cleaning import rows_with_lines
from lane_departure.logs.drives.signals import readings
from lane_departure.logs.units import WARNING_PREFIX

_RUN_LENGTH = 64  # readings
_KEEP_ONE_IN = 8  # runs
_ROWS_AT_ONCE = 500_000
_THOUSANDTHS = 1000  # readings are compared to three decimals, so lines to the millimetre
# A multiplication by this, and then a shift, spread each bit of a reading over the whole hash.
_MIX_FACTOR = np.uint64(0x9E3779B97F4A7C15)
_MIX_SHIFT = np.uint64(29)
_FEWEST_SHARED_RUNS = 3  # for two drives to be compared in full
# A steady drift can be driven twice, but not so many small changes of direction.
_FEWEST_TURNS = 30
_WARM_UP = 2.0  # s at the start of a cut copy, in which a slower signal may still be unread


class _Pair(NamedTuple):
    """Two drives that share some fingerprints."""

    drive: str
    original: str
    """The one that keeps the shared driving."""
    shift: int
    """How many readings later that driving comes in the original."""


def digest(name: str, vehicle: str, logged: Columns) -> str:
    """Return a checksum of a drive that is the same for a copied file, whatever it is called.

    Args:
        name: The drive's name. It counts only if the log itself gives it.
        vehicle: Its vehicle, which counts only if it is known.
        logged: Its rows as they were read.
    """
    stated_name = name if logged["named_in_log"][0] else ""
    stated_vehicle = vehicle if logged["has_vehicle"][0] else ""
    checksum = hashlib.sha256(f"{stated_name}/{stated_vehicle}".encode())
    for _, values in sorted(readings(logged).items()):
        checksum.update(values[~np.isnan(values)].data)
    return checksum.hexdigest()


def fingerprints(samples: Columns) -> Columns:
    """Return a row for each run of readings that is kept from a drive's `samples`.

    Beside the run's `hash`, three columns describe its start: `place` is its position among the
    samples with lines, `time` is its time, and `turns` counts the changes of direction before it.
    `recurs` marks a run that the drive has more than once, as at a standstill.
    """
    rows = rows_with_lines(samples)
    # A run's hash is the sum of those of its rows. With runs of two, the row hashes 5, 1, 2, 4 have
    # the totals 5, 6, 8, 12, and the runs 8 - 5 = 1 + 2 and 12 - 6 = 2 + 4.
    totals = np.empty(len(rows), dtype=np.uint64)
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        part = slice(first, first + _ROWS_AT_ONCE)
        totals[part] = _row_hashes(samples, rows[part])
    totals.cumsum(out=totals)
    totals[_RUN_LENGTH:] -= totals[:-_RUN_LENGTH]
    kept = np.flatnonzero(totals[_RUN_LENGTH:] % np.uint64(_KEEP_ONE_IN) == 0)
    hashes = totals[_RUN_LENGTH:][kept]
    del totals  # A drive may have millions of rows.
    return {
        "hash": hashes,
        "recurs": pd.Index(hashes).duplicated(keep=False),
        "place": kept,
        "time": samples["time"][rows[kept]],
        "turns": _turns_before(samples["left"][rows], kept),
    }


def shared_hashes(prints: Iterable[pd.DataFrame]) -> np.ndarray:
    """Return the hashes that more than one drive has, from all fingerprints in parts.

    Only a drive with such a hash can be a copy or an original. So `mark_copies` needs no others,
    and of a large fleet's fingerprints only the hashes are ever held together.
    """
    parts = [part["hash"].to_numpy()[~part["recurs"].to_numpy()] for part in prints if len(part)]
    hashes = np.concatenate([np.empty(0, dtype=np.uint64), *parts])
    hashes.sort()
    return np.unique(hashes[1:][hashes[1:] == hashes[:-1]])


def mark_copies(drives: pd.DataFrame, prints: pd.DataFrame) -> pd.DataFrame:
    """Return the drives in order of their names, with columns that say which are copies.

    `copy_of` names a drive that holds all of this one. Otherwise, `overlaps` names one that holds
    the part from `overlap_start` to `overlap_end`. A name is "" if there is no such drive. The
    longer drive is the original, and of two alike the one with the shorter name.

    Args:
        drives: A row for each drive, as `survey_drives` makes it.
        prints: The fingerprints of all drives, each with its `drive`.
    """
    marked = _mark_copied_files(drives)
    distinct_drives = marked.index[marked["copy_of"] == ""]
    pairs = _likely_pairs(prints, distinct_drives)
    prints_by_drive = dict(iter(prints.groupby("drive"))) if pairs else {}
    for name, original_name, shift in pairs:
        drive = marked.loc[name].to_dict()
        original = marked.loc[original_name].to_dict()
        is_contained = shift >= 0 and shift + drive["lane_rows"] <= original["lane_rows"]
        is_identical = is_contained and drive["lane_rows"] == original["lane_rows"]
        # A log that gives the very same run two names, for one vehicle, is taken at its word.
        is_named_apart = drive["named_as"] != "" and drive["named_as"] == original["named_as"]
        if drive["copy_of"] or (is_identical and is_named_apart):
            continue
        clock_offset = _clock_offset(
            prints_by_drive[name], prints_by_drive[original_name], shift, original["lane_rows"]
        )
        if clock_offset is None:
            continue
        if is_contained:
            marked.loc[name, "copy_of"] = original_name
            marked.loc[name, "overlaps"] = ""
        elif not drive["overlaps"]:
            start = max(drive["start"], original["start"] + clock_offset)
            end = min(drive["end"], original["end"] + clock_offset)
            marked.loc[name, "overlaps"] = original_name
            marked.loc[name, "overlap_start"] = start
            marked.loc[name, "overlap_end"] = end
    return marked.sort_index().reset_index()


def is_copied(table: pd.DataFrame, drives: pd.DataFrame, time: str = "time") -> "pd.Series[bool]":
    """Return, for each row, whether another drive is the original of that moment of its drive.

    Args:
        table: Any rows that have a `drive` and a time.
        drives: A row for each drive, with the columns that `mark_copies` adds.
        time: The name of the table's column of times.
    """
    by_drive = drives.set_index("drive")[["copy_of", "overlap_start", "overlap_end"]]
    numbers, names = pd.factorize(table["drive"])
    own = by_drive.loc[names]
    starts = own["overlap_start"].to_numpy(float)[numbers]
    ends = own["overlap_end"].to_numpy(float)[numbers]
    return table[time].between(starts, ends) | (own["copy_of"] != "").to_numpy()[numbers]


def without_copied_spans(account: pd.DataFrame, drives: pd.DataFrame) -> pd.DataFrame:
    """Return the `account`, with the reason `copy` for the driving that another drive holds.

    `drives` has a row for each drive, with the columns that `mark_copies` adds.
    """
    by_span = drives.set_index("drive").loc[account["drive"]].set_axis(account.index)
    is_whole_copy = by_span["copy_of"] != ""
    # The copied part of each span is empty, at the span's end, if its drive has no overlap.
    first = by_span["overlap_start"].mask(is_whole_copy, -np.inf).fillna(np.inf)
    last = by_span["overlap_end"].mask(is_whole_copy, np.inf).fillna(np.inf)
    first = first.clip(account["start"], account["end"])
    last = last.clip(account["start"], account["end"])
    before = account.assign(end=first)
    copied = account.assign(start=first, end=last, reason="copy")
    after = account.assign(start=last)
    parts = pd.concat([before, copied, after])
    return parts[parts["end"] > parts["start"]]


def _row_hashes(samples: Columns, rows: Integers) -> np.ndarray:
    """Return a 64-bit hash of the lines, the speed and the switches in each of these rows."""

    def whole_numbers(name: str) -> np.ndarray:
        values = np.nan_to_num(samples[name][rows])
        return np.asarray(np.round(_THOUSANDTHS * values), dtype=np.int64).view(np.uint64)

    # A warning that is off adds nothing, so a cut copy may lack its column altogether.
    hashes = np.zeros(len(rows), dtype=np.uint64)
    for name in samples:
        if name.startswith(WARNING_PREFIX):
            hashes += whole_numbers(name) * np.uint64(zlib.crc32(name.encode()))
    for name in ("left", "right", "speed", "turn_signal"):
        hashes = (hashes + whole_numbers(name)) * _MIX_FACTOR
        hashes ^= hashes >> _MIX_SHIFT
    return hashes


def _turns_before(line: Floats, positions: Integers) -> Integers:
    """Return how often a line has changed its direction before each of these positions."""
    # The readings 1, 2, 2, 1 move from the positions 0 and 2, up and then down. So they turn at 2.
    moves = line[1:] != line[:-1]
    is_rising = (line[1:] > line[:-1])[moves]
    turns = np.zeros(len(moves), dtype=bool)
    turns[moves] = is_rising != np.append(is_rising[:1], is_rising[:-1])
    return np.searchsorted(np.flatnonzero(turns), positions)


def _mark_copied_files(drives: pd.DataFrame) -> pd.DataFrame:
    """Return the drives indexed by name and originals first, with `copy_of` set by the digest."""
    ranked = drives.assign(letters=drives["drive"].str.len())
    ranked = ranked.sort_values(["lane_rows", "letters", "drive"], ascending=[False, True, True])
    original = ranked.groupby("digest")["drive"].transform("first")
    return ranked.assign(
        copy_of=original.where(original != ranked["drive"], ""),
        overlaps="",
        overlap_start=np.nan,
        overlap_end=np.nan,
    ).set_index("drive")


def _likely_pairs(prints: pd.DataFrame, ranked: "pd.Index[str]") -> list[_Pair]:
    """Return the pairs of drives that share several fingerprints, all at the same shift.

    A fingerprint's original is the drive that comes first in `ranked` among those that have it.
    """
    if len(ranked) < 2 or prints.empty:
        return []
    # A run that recurs within one drive has no single place.
    shared = prints[~prints["recurs"] & prints["drive"].isin(ranked)]
    shared = shared[shared["hash"].duplicated(keep=False)]
    ranks = ranked.get_indexer(pd.Index(shared["drive"]))
    shared = shared.iloc[np.argsort(ranks, kind="stable")]

    first = shared.groupby("hash")[["drive", "place"]].transform("first")
    matches = shared.assign(original=first["drive"], shift=first["place"] - shared["place"])
    matches = matches[matches["drive"] != matches["original"]]
    counts = matches.groupby(["drive", "original", "shift"]).size()
    counts = counts.sort_values(ascending=False, kind="stable")
    return [_Pair(*pair) for pair in counts.index[counts >= _FEWEST_SHARED_RUNS]]


def _clock_offset(
    prints: pd.DataFrame, original_prints: pd.DataFrame, shift: int, original_rows: int
) -> float | None:
    """Return the seconds by which a copy's clock is ahead of its original's, or None for no copy.

    A copy agrees with the original wherever the two would overlap. Drives that only begin alike are
    no copies.
    """
    shifted = prints.assign(place=prints["place"] + shift)
    last_place = original_rows - _RUN_LENGTH - 1
    overlap = shifted[shifted["place"].between(0, last_place)]
    matches = overlap.merge(original_prints, on=["place", "hash"], suffixes=("", "_in_original"))
    is_warmed_up = overlap["time"] >= overlap["time"].min() + _WARM_UP
    all_agree = overlap["place"][is_warmed_up].isin(matches["place"]).all()
    if not all_agree or np.ptp(overlap["turns"]) < _FEWEST_TURNS:
        return None
    return float((matches["time"] - matches["time_in_original"]).median())
