"""Runs a trained system over new logs, as it would have run in the car."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lane_departure.core.contracts import CONTRACTS
from lane_departure.core.errors import InputError
from lane_departure.logs.files import LogFile
from lane_departure.logs.frames import gather, label_drives
from lane_departure.logs.reading import Reader
from lane_departure.logs.settings import DriveSettings
from lane_departure.logs.side_tables import intended_times
from lane_departure.logs.survey import account, survey_drives
from lane_departure.modelling.pipelines import Fitted
from lane_departure.warning.alarms import System
from lane_departure.warning.events import events_of
from lane_departure.warning.least_margin import LeastMargin
from lane_departure.warning.scores import figures
from lane_departure.warning.trials import Driving, Trial, logged_trials


@dataclass(frozen=True)
class Replay:
    scores: pd.DataFrame
    """For each frame on duty, indexed by its line in the log."""
    events: pd.DataFrame
    warnings: pd.DataFrame
    """The system's figures, and those of any logged one."""


def replay(
    system: System, logs: list[LogFile], side_files: dict[str, str], settings: DriveSettings
) -> Replay:
    reader = Reader(settings, side_files, streamed=False)
    samples, intended = pd.concat(reader.samples(logs)), intended_times(settings, side_files)
    lines, samples = samples.index, samples.reset_index(drop=True)
    surveyed = survey_drives(samples, settings, intended) | reader.counts()
    drives = account({name: [table] for name, table in surveyed.items()}, settings, set())[
        "log_drives"
    ]
    found = label_drives(samples, settings, intended)
    if found["frames"].empty or not found["frames"]["on_duty"].any():
        raise InputError("drives.error.nothing_to_score", file=settings.logs)
    found["frames"]["line"] = lines[found["frames"].index]
    tables = gather({name: [table] for name, table in found.items()}, drives, settings.split_by)
    driving = Driving(tables["tracks"], tables["excursions"], settings, seed=0)
    frames = driving.stream.frames
    # A log without a sensor that the model relies on must not be scored on medians.
    if missing := [name for name in _features(system) if frames[name].isna().all()]:
        raise InputError("drives.error.features_unavailable", file=settings.logs, missing=missing)

    own = Trial.of(system, driving)
    assert own.scores is not None
    trials = [own, *logged_trials(tables["logged_alarms"], driving)]
    on = system.alarm(driving.stream, own.scores).astype(np.int64)
    scores = frames.set_index("line")[["drive", "vehicle", "time"]].assign(
        score=own.scores, departure=on
    )
    events = pd.concat(map(events_of, trials)).assign(part="new")[CONTRACTS["events"].names()]
    rows = [{"model": trial.name} | figures(trial, tables["vehicles"]) for trial in trials]
    return Replay(scores, events, pd.DataFrame(rows))


def _features(system: System) -> list[str]:
    if isinstance(system.model, LeastMargin):
        return list(system.model.centre.index)
    return system.model.features if isinstance(system.model, Fitted) else []
