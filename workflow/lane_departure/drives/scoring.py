"""Features for a new log, as a system in the car would have had them."""

from pathlib import Path

import numpy as np
import pandas as pd

from lane_departure.drives.cleaning import faults, in_time_order, tracked
from lane_departure.drives.features import FEATURES, features
from lane_departure.drives.frames import unscorable
from lane_departure.drives.mapping import to_samples
from lane_departure.drives.plausibility import check_logs, check_one_recording, vital_signs
from lane_departure.drives.settings import DriveSettings
from lane_departure.errors import InputError
from lane_departure.inputs.reader import read_sheet
from lane_departure.inputs.sheet import Sheet


def frames_to_score(path: Path, settings: DriveSettings) -> tuple[Sheet, pd.DataFrame]:
    """The log as read, and FEATURES for each of its rows that can be scored, indexed alike."""
    sheet = read_sheet(path, settings.log_format.read)
    scorable, signs = [], []
    for _, logged in to_samples(sheet, settings.log_format, path.name).groupby(
        ["vehicle", "drive"]
    ):
        check_one_recording(logged, settings)
        samples = in_time_order(logged)
        track = tracked(samples, faults(samples, settings), settings)
        signs.append(vital_signs(samples, track, settings))
        if not track.empty:
            silent = np.any(list(unscorable(samples, track, settings).values()), axis=0)
            scorable.append(features(track).loc[~silent, list(FEATURES)])
    check_logs(pd.DataFrame(signs), settings)
    if not any(len(part) for part in scorable):
        raise InputError("drives.error.nothing_to_score", file=path.name)
    return sheet, pd.concat(scorable).sort_index()
