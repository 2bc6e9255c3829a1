"""Principal components of z-scored rows."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Tables
from lane_departure.core.rows import Rows, sample_positions

PLOTTED_ROWS = 3000
LOADED_COMPONENTS = 10


def principal_axes(z: Floats) -> tuple[Floats, Floats]:
    """Shares of variance, largest first, and one row of loadings for each."""
    # scikit-learn's PCA gives the same, but importing it would add a third to `-f pca`.
    variances, vectors = np.linalg.eigh(np.atleast_2d(np.cov(z, rowvar=False)))
    variances = variances[::-1].clip(min=0)
    axes = vectors.T[::-1]
    # The largest loading is positive. Near ties go to the first, lest rounding decide the sign.
    leading = (np.abs(axes) > np.abs(axes).max(axis=1, keepdims=True) - 1e-8).argmax(axis=1)
    signs = np.sign(axes[np.arange(len(axes)), leading])
    return variances / (variances.sum() or 1), axes * signs[:, None]


def pca_tables(rows: Rows, z: Floats, seed: int) -> Tables:
    if not rows.names:
        return {
            "pca": pd.DataFrame(columns=["component", "explained", "cumulative"]),
            "pca_loadings": pd.DataFrame(columns=["component", "feature", "loading"]),
            "pca_scores": pd.DataFrame(columns=["row", "label", "kind", "pc1", "pc2"]),
        }
    explained, axes = principal_axes(z)
    axes = np.where((explained > 1e-12)[:, None], axes, 0)  # No variance, so no direction.
    shown = sample_positions(rows.labels, PLOTTED_ROWS, seed, favour_rare=True)
    plane = np.vstack([axes, np.zeros_like(axes[0])])[:2]
    pc1, pc2 = ((z[shown] - z.mean(axis=0)) @ plane.T).T
    kinds = np.array(rows.kind_names)[rows.targets[shown]] if rows.kind_names else ""
    kept = axes[:LOADED_COMPONENTS]
    return {
        "pca": pd.DataFrame(
            {
                "component": np.arange(1, len(explained) + 1),
                "explained": explained,
                "cumulative": explained.cumsum().clip(max=1),
            }
        ),
        "pca_loadings": pd.DataFrame(
            {
                "component": np.repeat(np.arange(1, len(kept) + 1), len(rows.names)),
                "feature": rows.names * len(kept),
                "loading": kept.ravel().round(12) + 0.0,
            }
        ),
        "pca_scores": pd.DataFrame(
            {
                "row": rows.numbers[shown],
                "label": rows.labels[shown],
                "kind": kinds,
                "pc1": pc1,
                "pc2": pc2,
            }
        ),
    }
