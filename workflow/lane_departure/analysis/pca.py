"""Principal components of z-scored rows."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Tables
from lane_departure.core.rows import Rows, sample_positions

PLOTTED_ROWS = 3000
LOADED_COMPONENTS = 10  # The loadings of so many components are stored.
_TIED_LOADINGS = 1e-8  # Loadings whose sizes differ by less than this count as equally large.
_NEGLIGIBLE_SHARE = 1e-12


class Components(NamedTuple):
    """The principal components of a table, the one with the most variance first."""

    explained: Floats
    """Each component's share of the variance."""
    axes: Floats
    """The loadings, with a row for each component and a column for each feature."""


def principal_axes(z: Floats) -> Components:
    """Return the principal components of `z`, which has a column of z-scores for each feature."""
    # scikit-learn's PCA gives the same, but importing it would add a third to `-f pca`.
    covariances = np.atleast_2d(np.cov(z, rowvar=False))
    eigenvalues, eigenvectors = np.linalg.eigh(covariances)
    # eigh puts the smallest first, and gives each vector as a column.
    variances = eigenvalues[::-1].clip(min=0)
    axes = eigenvectors.T[::-1]
    total = variances.sum()
    explained = variances / (total if total else 1)
    return Components(explained, _with_largest_loading_positive(axes))


def _with_largest_loading_positive(axes: Floats) -> Floats:
    """Return the axes, each turned so that its largest loading is positive: 0.6, -0.8 is -0.6, 0.8.

    Among near ties the first counts as the largest, so that rounding cannot decide the sign.
    """
    sizes = np.abs(axes)
    is_largest = sizes > sizes.max(axis=1, keepdims=True) - _TIED_LOADINGS
    first_largest = is_largest.argmax(axis=1)
    signs = np.sign(axes[np.arange(len(axes)), first_largest])
    return np.asarray(axes * signs[:, None])


def pca_tables(rows: Rows, z: Floats, seed: int) -> Tables:
    """Return the tables `pca`, `pca_loadings` and `pca_scores`. Without features, they are empty.

    Args:
        rows: The training rows, with only their numeric features.
        z: The z-scores of their values.
        seed: Decides which rows go into `pca_scores`, if there are too many to plot.
    """
    if not rows.names:
        return {
            "pca": pd.DataFrame(columns=["component", "explained", "cumulative"]),
            "pca_loadings": pd.DataFrame(columns=["component", "feature", "loading"]),
            "pca_scores": pd.DataFrame(columns=["row", "label", "kind", "pc1", "pc2"]),
        }
    explained, axes = principal_axes(z)
    has_variance = explained > _NEGLIGIBLE_SHARE
    axes = np.where(has_variance[:, None], axes, 0)  # Without variance, there is no direction.
    return {
        "pca": _variance_table(explained),
        "pca_loadings": _loading_table(axes[:LOADED_COMPONENTS], rows.names),
        "pca_scores": _score_table(rows, z, axes, seed),
    }


def _variance_table(explained: Floats) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "component": np.arange(1, len(explained) + 1),
            "explained": explained,
            "cumulative": explained.cumsum().clip(max=1),
        }
    )


def _loading_table(axes: Floats, features: list[str]) -> pd.DataFrame:
    """Return a row for each component and feature."""
    # Two components of the features a and b give the rows (1, a), (1, b), (2, a), (2, b).
    components = np.arange(1, len(axes) + 1)
    return pd.DataFrame(
        {
            "component": np.repeat(components, len(features)),
            "feature": features * len(axes),
            "loading": axes.ravel().round(12) + 0.0,  # Adding 0 turns -0.0 into 0.0.
        }
    )


def _score_table(rows: Rows, z: Floats, axes: Floats, seed: int) -> pd.DataFrame:
    """Return a sample of the rows, each with its place on the first two components."""
    shown = sample_positions(rows.labels, PLOTTED_ROWS, seed, favour_rare=True)
    # A single feature has only one component. A row of zeros then stands in for the second.
    plane = np.vstack([axes, np.zeros_like(axes[0])])[:2]
    centred = z[shown] - z.mean(axis=0)
    pc1, pc2 = (centred @ plane.T).T
    kinds = np.array(rows.kind_names)[rows.targets[shown]] if rows.kind_names else ""
    return pd.DataFrame(
        {
            "row": rows.numbers[shown],
            "label": rows.labels[shown],
            "kind": kinds,
            "pc1": pc1,
            "pc2": pc2,
        }
    )
