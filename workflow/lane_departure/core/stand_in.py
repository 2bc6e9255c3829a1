"""A synthetic table that resembles the paper's, which is not available.

Its parameters were chosen to give figures like the published ones, so it can neither confirm nor
refute them. `python -m lane_departure.core.stand_in data/stand_in.csv` writes it again.
"""

import sys

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats


def stand_in(rows: int = 200, seed: int = 0) -> pd.DataFrame:
    """Return a table of so many `rows`, drawn from `seed`, with `f1` to `f6` and a `label`.

    Only f2, f4 and f6 enter the label.
    """
    rng = np.random.default_rng(seed)
    # z1 to z6 are the z-scores behind f1 to f6.
    z1, z2, z3, z4, z5, z6, noise = rng.standard_normal((7, rows))
    z6 = _correlated(z2, z6, -0.70)
    z4 = _correlated(z1, z4, -0.20)
    features = {
        "f1": z1,
        "f2": 0.40 + 0.10 * z2,  # lateral offset, m
        "f3": z3,
        "f4": 2 + 0.5 * z4,  # curvature, 1/km
        "f5": z5,
        "f6": 0.68 + 0.06 * z6,  # line confidence
    }
    departs = 0.95 * z2 - z6 + 0.4 * z4 + 0.25 * noise > 0
    return pd.DataFrame(features).round(4).assign(label=departs.astype(int))


def _correlated(anchor: Floats, independent: Floats, correlation: float) -> Floats:
    """Return a mix of two standard normal samples that has this `correlation` with `anchor`."""
    return correlation * anchor + float(np.sqrt(1 - correlation**2)) * independent


if __name__ == "__main__":
    stand_in().to_csv(sys.argv[1], index=False, lineterminator="\n")
