"""Evidence that rows are related: by their order, or by the value of one column.

All of it works on ranks, which neither a unit nor an outlier can change.
"""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Integers, Labels
from lane_departure.inputs.columns import FEW_VALUES

_ROWS_EXAMINED = 100_000
_FEATURES_EXAMINED = 10


def is_series(features: pd.DataFrame, labels: Labels, order: Integers) -> bool:
    """Whether rows resemble their neighbours more than their class, or sorting, explains."""
    features = features.iloc[order[:_ROWS_EXAMINED]]
    # Ranks within each class, and each category that comes in runs: sorting by these then leaves
    # no trace.
    codes = [
        column.cat.codes.to_numpy() for _, column in features.select_dtypes("category").items()
    ]
    in_runs = [each for each in codes if np.count_nonzero(np.diff(each)) <= 2 * each.max()]
    strata = [labels[order[:_ROWS_EXAMINED]], *in_runs]
    ranks = features.select_dtypes("number").groupby(strata).rank(pct=True)
    ranks = ranks.loc[:, (ranks.nunique() > FEW_VALUES) & (ranks.std() > 0.1)].fillna(0.5)
    if ranks.empty:
        return False
    is_sorted = one_way_share(ranks.groupby(strata).diff()) > 0.95
    ranks = ranks.loc[:, ~is_sorted]
    if ranks.empty:
        return False
    # Sorting by one feature gives its relatives a smooth trend, which is no sign of a series.
    if is_sorted.any():
        ranks = pd.concat(_without_trend(each) for _, each in ranks.groupby(strata[0]))
    return bool(ranks.apply(pd.Series.autocorr).max() > max(0.6, 4 / np.sqrt(len(ranks))))


def one_way_share(steps: pd.DataFrame) -> "pd.Series[float]":
    """For each column, the share of its changes that go in its commoner direction."""
    up, down = (steps > 0).sum(), (steps < 0).sum()
    return up.where(up > down, down) / (up + down)


def _without_trend(values: pd.DataFrame) -> pd.DataFrame:
    powers = np.vander(np.linspace(-1, 1, len(values)), 4)
    trend: Floats = powers @ np.linalg.lstsq(powers, values.to_numpy())[0]
    return values - trend


def neighbours_share(features: pd.DataFrame, groups: Integers) -> bool:
    """Whether the most similar row usually comes from the same group, far more than by chance."""
    if features.empty:
        return False
    # The first and the last groups, since a thin sample would lose each row's neighbours.
    rows = np.argsort(groups, kind="stable")
    half = _ROWS_EXAMINED // 2
    rows = np.r_[rows[:half], rows[half:][-half:]]
    own = groups[rows]
    asked, _, nearest = _neighbours(_points(features.take(rows)), 1)
    chance = float(((np.bincount(own) / len(own)) ** 2).sum())
    return bool((own[nearest[:, 0]] == own[asked]).mean() > (1 + chance) / 2)


def jumps_between(features: pd.DataFrame, groups: Integers) -> bool:
    """Whether a series holds its group for long runs, and jumps where the group changes."""
    changes = np.diff(groups) != 0
    if changes.mean() > 1 / 10 or features.empty:
        return False
    jumps: Floats = features.rank(pct=True).diff().abs().mean(axis=1).to_numpy()[1:]
    return bool(np.nanmedian(jumps[changes]) > max(0.12, 2 * np.nanmedian(jumps)))


def matters_as_a_name(number: "pd.Series[float]", others: pd.DataFrame) -> bool:
    """Whether rows with the same number are alike, while those with the next number are not.

    That is how a key behaves. A measurement moves the other columns a little with each step.
    """
    known = number.notna()
    by_number = others[known].rank(pct=True).fillna(0.5).groupby(number[known])
    means, sizes = by_number.mean().to_numpy(), by_number.size().to_numpy()[:, None]
    steps = len(sizes) - 1
    within = ((sizes - 1) * by_number.var().fillna(0).to_numpy()).sum(0) / (sizes - 1).sum()
    between = (sizes * (means - np.average(means, 0, sizes[:, 0])) ** 2).sum(0) / steps
    squares = np.diff(means, axis=0) ** 2 / (1 / sizes[1:] + 1 / sizes[:-1])
    # The median too, since one or two jumps say nothing. In normal noise it is 0.455 of the mean.
    adjacent = np.minimum(squares.mean(axis=0), 2 * np.median(squares, axis=0) / 0.455)
    chance = max(2, 1 + 6 * np.sqrt(3 / steps)) * within + 1e-12  # six standard errors
    follows = (between > 2 * chance) & (adjacent < between / 5)
    return bool((adjacent > np.maximum(chance, between / 2)).any() and not follows.any())


def neighbours_in_time(features: pd.DataFrame, moments: Floats, labels: Labels) -> bool:
    """Whether the most similar row was usually recorded at nearly the same time."""
    ranks = pd.Series(moments, features.index).groupby(labels).rank(pct=True).fillna(0.5)
    # Serial numbers that were given after sorting by a feature merely follow that feature.
    if features.shape[1] < 2 or (_follows(features, ranks, labels) > 0.95).any():
        return False
    asked, _, nearest = _neighbours(_points(features), 1)
    close = np.abs(ranks.to_numpy()[nearest[:, 0]] - ranks.to_numpy()[asked]) < 0.05
    chance = np.abs(ranks.to_numpy() - np.random.default_rng(0).permutation(ranks)) < 0.05
    return bool(close.mean() > chance.mean() + max(0.2, 2 / np.sqrt(len(asked))))


def lie_on_tracks(features: pd.DataFrame) -> bool:
    """Whether the rows lie along lines, as frames do in any order, and do not fill their space.

    Among independent rows in four dimensions or more, the eighth most similar row is less than
    twice as far as the first. In three it is twice as far, and along a track three to eight times.
    """
    varied = features.loc[:, features.head(_ROWS_EXAMINED).nunique() > FEW_VALUES]
    points = pd.DataFrame(_points(varied.dropna().drop_duplicates()))
    copies = np.triu(points.head(_ROWS_EXAMINED).corr().abs() > 0.9, k=1).any(axis=0)
    if (~copies).sum() < 4 or len(points) < 200:
        return False
    _, distances, _ = _neighbours(points.to_numpy()[:, ~copies], 8)
    return bool(np.median(distances[:, -1] / distances[:, 0]) > 2.3)


def _follows(features: pd.DataFrame, ranks: "pd.Series[float]", labels: Labels) -> Floats:
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(features.groupby(labels).rank(pct=True).corrwith(ranks).abs())


def _neighbours(points: Floats, count: int) -> tuple[Integers, Floats, Integers]:
    """Up to a thousand rows, with the distances and positions of the others most like each."""
    from scipy.spatial import KDTree  # slow to import

    asked = np.arange(0, len(points), 1 + len(points) // 1000)
    distances, nearest = KDTree(points, balanced_tree=False).query(points[asked], k=count + 1)
    # A row is its own nearest, unless it has a copy.
    nearest[:, 1] = np.where(nearest[:, 0] == asked, nearest[:, 1], nearest[:, 0])
    return asked, distances[:, 1:], nearest[:, 1:]


def _points(features: pd.DataFrame) -> Floats:
    return features.iloc[:, :_FEATURES_EXAMINED].rank(pct=True).fillna(0.5).to_numpy()
