"""Chooses what the page of events shows of a fleet that is too large for one page.

The driving is cut into periods of ten minutes. The page takes whole periods, those with the most
to look at first, for as long as it stays quick to open. So it shows everything wherever it can.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Mask
from lane_departure.logs.drives.preparation import FRAME_INTERVAL
from lane_departure.logs.drives.spans import Spans

PERIOD_MINUTES = 10
_MOST_MOMENTS = 100_000
_MOST_VALUES = 6_000_000  # in all the timelines together


class Shown(NamedTuple):
    """What a page shows."""

    moments: Mask
    """For each moment, whether it is listed."""
    spans: dict[str, Spans]
    """By drive, the time that is drawn."""


def choose_shown(moments: pd.DataFrame, reach: float, values_per_frame: int) -> Shown:
    """Return what to show.

    Args:
        moments: The `drive` and `time` of all that could be listed, and whether it `is_urgent`.
        reach: For how many seconds a timeline is needed on each side of a moment.
        values_per_frame: How many numbers the page holds for each frame that it draws.
    """
    table = moments.reset_index(drop=True)
    table["drive"], _ = pd.factorize(table["drive"], sort=True)  # Numbers sort faster.
    table = table.sort_values(["drive", "time"])
    table["period"] = table["time"] // (60 * PERIOD_MINUTES)
    grouped = table.groupby(["drive", "period"])
    # Moments that are close together share the frames between them.
    seconds = grouped["time"].diff().fillna(np.inf).clip(upper=2 * reach)
    costs = pd.DataFrame(
        {
            "urgent": table["is_urgent"],
            "moments": 1,
            "values": seconds / FRAME_INTERVAL * values_per_frame,
        }
    )
    period_of_moment = grouped.ngroup()
    by_urgency = costs.groupby(period_of_moment).sum()
    by_urgency = by_urgency.sort_values("urgent", ascending=False, kind="stable")
    spent_before = by_urgency.cumsum() - by_urgency
    fits = (spent_before["moments"] < _MOST_MOMENTS) & (spent_before["values"] < _MOST_VALUES)
    is_shown = period_of_moment.isin(by_urgency.index[fits]).sort_index().to_numpy()

    spans = {}
    for drive, times in moments[is_shown].groupby("drive")["time"]:
        spans[str(drive)] = Spans.merging(times.to_numpy() - reach, times.to_numpy() + reach)
    return Shown(is_shown, spans)
