"""Synthetic tables that raise questions when they are loaded."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from lane_departure.core.stand_in import stand_in

CLEAN = stand_in(300)


def doubtful():
    table = CLEAN.rename(columns={"label": "state"}).assign(price=CLEAN.f1 + 9)
    table["state"] = table["state"].map({0: "left it", 1: "kept"})
    table.loc[:30, ["f2", "f4"]] = -999, 9999
    return table.assign(f3=table["f3"].astype(object).mask(table.index == 7, "lost"))


def random():
    return np.random.default_rng(0)


def frames(drives, memory=0.99, rows=1800):
    """Slowly drifting features, and a slowly changing label that none of them predicts."""
    noise = random().normal(size=(drives, rows // drives + 500, 7))
    drift = lfilter([1], [1, -memory], noise, axis=1)[:, 500:].reshape(rows, 7)
    table = pd.DataFrame(drift[:, :6]).add_prefix("x")
    time = np.tile(np.arange(rows // drives) / 10, drives)
    return table.assign(time=time, label=(drift[:, 6] > np.quantile(drift[:, 6], 0.7)) * 1)
