"""Features for a new log, as a system in the car would have had them."""

from pathlib import Path

import numpy as np
import pandas as pd

from lane_departure.core.errors import InputError
from lane_departure.inputs.reader import read_sheet
from lane_departure.inputs.sheet import Sheet
from lane_departure.logs.features import FEATURES
from lane_departure.logs.mapping import to_samples
from lane_departure.logs.plausibility import check_logs, vital_signs
from lane_departure.logs.preparation import prepare_drive
from lane_departure.logs.settings import DriveSettings


def frames_to_score(path: Path, settings: DriveSettings) -> tuple[Sheet, pd.DataFrame]:
    """The log as read, and FEATURES for each of its rows that can be scored, indexed alike."""
    sheet = read_sheet(path, settings.log_format.read)
    scorable, signs = [], []
    for _, logged in to_samples(sheet, settings.log_format, path.name).groupby(
        ["vehicle", "drive"]
    ):
        drive = prepare_drive(logged, settings)
        signs.append(vital_signs(logged, drive.track, settings))
        if not drive.track.empty:
            silent = np.any(list(drive.silent.values()), axis=0)
            scorable.append(drive.features.loc[~silent, list(FEATURES)])
    check_logs(pd.DataFrame(signs), settings)
    if not any(len(part) for part in scorable):
        raise InputError("drives.error.nothing_to_score", file=path.name)
    return sheet, pd.concat(scorable).sort_index()
