"""The one split: training rows in folds, and test rows."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Labels, Tables
from lane_departure.core.rows import TEST_FOLD


def assign_folds(
    labels: Labels, groups: Integers | None, folds: int, seed: int, test_share: float = 0.3
) -> Integers:
    """Each row's fold from 1, or `TEST_FOLD`. Stratified, with every group in one place.

    scikit-learn's StratifiedGroupKFold cannot make unequal parts, places large groups the same way
    whatever the seed, and may leave a fold without a class.
    """
    codes = np.arange(len(labels)) if groups is None else pd.factorize(groups)[0]
    counts = np.column_stack([np.bincount(codes, weights=labels == c) for c in (0, 1)])
    return _deal(counts.astype(float), folds, seed, test_share)[codes]


def split_table(rows: pd.DataFrame, folds: int, seed: int, test_share: float = 0.3) -> pd.DataFrame:
    labels = rows["label"].to_numpy()
    groups = rows["group"].to_numpy()
    return _as_table(rows, assign_folds(labels, groups, folds, seed, test_share))


def split_by_vehicle(
    frames: pd.DataFrame, vehicles: pd.DataFrame, folds: int, seed: int, test_share: float
) -> Tables:
    """For logs: by each vehicle's driving and departures, which no horizon changes."""
    counts = vehicles[["frames", "departures"]].to_numpy(np.float64)
    placed = vehicles.assign(fold=_deal(counts, folds, seed, test_share))
    assigned = frames["vehicle"].map(placed.set_index("vehicle")["fold"]).to_numpy()
    return {"split": _as_table(frames, assigned), "vehicle_split": placed}


def with_folds(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The `tracks`, each with the fold of its vehicle."""
    tracks = tables["tracks"]
    folds = tables["vehicle_split"].set_index("vehicle")["fold"]
    return tracks.assign(fold=tracks["vehicle"].map(folds))


def _deal(counts: Floats, folds: int, seed: int, test_share: float) -> Integers:
    """`counts` has a row for each group, and a column for each class."""
    shares = np.array([test_share] + [(1 - test_share) / folds] * folds)
    small = counts.sum(axis=1).max() <= max(1, counts.sum() / 2000)
    return (_deal_evenly if small else _deal_best)(counts, shares, np.random.default_rng(seed))


def _as_table(rows: pd.DataFrame, assigned: Integers) -> pd.DataFrame:
    is_test = assigned == TEST_FOLD
    return pd.DataFrame(
        {
            "row": rows["row"].to_numpy(),
            "part": np.where(is_test, "test", "train"),
            "fold": pd.Series(assigned, dtype="Int64").mask(is_test),
        }
    )


def _deal_evenly(counts: Floats, shares: Floats, rng: np.random.Generator) -> Integers:
    """Shuffles the groups within each class, and cuts where the shares say."""
    rare = int(counts.sum(axis=0).argmin())
    holds_rare = counts[:, rare] > 0
    parts = np.empty(len(counts), dtype=np.int64)
    # Two offsets, so that the roundings of the two classes cancel.
    for members, column, offset in ((holds_rare, rare, 0.499), (~holds_rare, 1 - rare, 0.501)):
        order = rng.permutation(np.flatnonzero(members))
        sizes = counts[order, column]
        middles = (np.cumsum(sizes) - offset * sizes) / max(sizes.sum(), 1)
        parts[order] = np.searchsorted(np.cumsum(shares)[:-1], middles)
    return _with_both_classes(parts, counts, len(shares))


def _deal_best(counts: Floats, shares: Floats, rng: np.random.Generator) -> Integers:
    """Of many random deals, the one whose parts come closest to their share of each class."""

    def imbalance(parts: Integers) -> float:
        held = np.array([np.bincount(parts, counts[:, c], len(shares)) for c in (0, 1)])
        return float(((held / held.sum(axis=1, keepdims=True) - shares) ** 2).sum())

    tries = int(np.clip(200_000 // len(counts), 1, 300))
    return min((_deal_evenly(counts, shares, rng) for _ in range(tries)), key=imbalance)


def _with_both_classes(parts: Integers, counts: Floats, part_count: int) -> Integers:
    """Gives a part that lacks a class the smallest group that another part can spare."""
    holds = counts > 0
    for label in (1, 0):
        for part in np.setdiff1d(np.arange(part_count), parts[holds[:, label]]):
            holders = np.array([np.bincount(parts, holds[:, c], part_count) for c in (0, 1)]).T
            spare = holds[:, label] & (holders[parts, label] > 1)
            harmless = spare & (~holds[:, 1 - label] | (holders[parts, 1 - label] > 1))
            choices = np.flatnonzero(harmless if harmless.any() else spare)
            if len(choices):
                parts[choices[counts[choices].sum(axis=1).argmin()]] = part
    return parts
