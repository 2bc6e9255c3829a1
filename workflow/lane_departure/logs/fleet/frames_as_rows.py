"""The frames of drive logs, as the rows that a table would give."""

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Tables
from lane_departure.core.errors import InputError
from lane_departure.core.schema import TableSettings
from lane_departure.inputs.account import account
from lane_departure.inputs.columns import Role
from lane_departure.inputs.grouping import Grouping
from lane_departure.inputs.labels import Label
from lane_departure.logs.drives.features import FEATURES


def frames_as_rows(frames: pd.DataFrame, settings: TableSettings) -> Tables:
    """Grouped by vehicle."""
    for name in sorted({*(settings.features or []), *settings.ignore} - set(FEATURES)):
        raise InputError("error.no_log_feature", name=name)
    names = [name for name in settings.features or FEATURES if name not in settings.ignore]
    roles = {name: "feature" if frames[name].notna().any() else "empty" for name in names}
    if roles.get("heading") == "empty":  # Few logs have it, so its absence is no news.
        names.remove("heading")
        del roles["heading"]
    numbers = frames["row"].to_numpy()
    features = frames[[name for name in names if roles[name] == "feature"]].set_axis(numbers)
    label = Label("departure", "1", "0", True, frames["departure"].to_numpy(np.float64))
    grouping = Grouping("given", np.asarray(pd.factorize(frames["vehicle"])[0]), "vehicle")
    roles |= {"departure": "label", "vehicle": "group"}
    made = {name: Role(role, "from_logs") for name, role in roles.items()}
    tables = account(features, label, grouping, numbers, made, {}, settings.folds)
    tables["dataset"] = tables["dataset"].assign(has_header=True, encoding="", hidden_rows=0)
    return tables
