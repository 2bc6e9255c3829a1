"""The least data that can be split. Checked by `load`, before any model is trained."""

import numpy as np

from lane_departure.arrays import Integers, Labels
from lane_departure.errors import InputError


def require_enough(labels: Labels, groups: Integers, folds: int, grouping: str) -> None:
    """Each class must reach the test rows and every fold."""
    for label, name in ((1, "positive"), (0, "negative")):
        count = int((labels == label).sum())
        needed = 2 * folds
        if count < needed:
            raise InputError(f"error.few_rows.{name}", count=count, needed=needed, folds=folds)
        count = len(np.unique(groups[labels == label]))
        if count <= folds:
            key = "few_blocks" if grouping in ("blocks", "copies") else "few_groups"
            raise InputError(f"error.{key}.{name}", count=count, needed=folds + 1, folds=folds)
