"""A synthetic table with departures to the left and to the right."""

import numpy as np
import pandas as pd


def drifting(count=400, seed=0):
    """Synthetic: the offset and the heading decide, on either side."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(count, 4)), columns=["offset", "heading", "a", "b"])
    ahead = table["offset"] + 0.6 * table["heading"] + rng.normal(0, 0.2, count)
    return table.assign(label=np.select([ahead > 1.2, ahead < -1.2], ["left", "right"], "none"))
