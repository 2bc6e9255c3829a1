"""Runs a trained system over new logs, as it would have run in the car."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Tables
from lane_departure.core.contracts import CONTRACTS
from lane_departure.core.errors import InputError
from lane_departure.logs.fleet.frames import gather, label_drives
from lane_departure.logs.fleet.survey import read_and_survey
from lane_departure.logs.recordings.files import LogFile
from lane_departure.logs.recordings.side_tables import read_annotations
from lane_departure.logs.settings import DriveSettings
from lane_departure.warning.alarms import System
from lane_departure.warning.driving import Driving
from lane_departure.warning.events import events_of
from lane_departure.warning.own import Imported, own_system_runs
from lane_departure.warning.score_tables import figures
from lane_departure.warning.system_runs import SystemRun, logged_system_runs


@dataclass(frozen=True)
class Replay:
    scores: pd.DataFrame
    """For each frame on duty, indexed by its line in the log."""
    events: pd.DataFrame
    warnings: pd.DataFrame
    """The system's figures, and those of any logged one and of the user's own."""
    survey: Tables
    """What the target `crossings` says of these logs."""


def replay(
    system: System,
    logs: list[LogFile],
    side_files: dict[str, str],
    settings: DriveSettings,
    lane_changes: str,
    own: Mapping[str, Path],
    imported: Imported | None = None,
) -> Replay:
    """`lane_changes` says whose list the settings hold: `own`, the `study`'s, or none though one is
    `needed`, because the study's logs needed one."""
    samples, checked = read_and_survey(logs, side_files, settings, lane_changes == "own")
    lines = samples.index
    samples = samples.reset_index(drop=True)
    drives = checked["log_drives"]
    if lane_changes == "needed" and not checked["log_summary"]["drives_with_signal"].iloc[0]:
        raise InputError("drives.error.new_lane_changes", logs=settings.logs)
    found = label_drives(samples, settings, read_annotations(settings, side_files))
    if found["frames"].empty or not found["frames"][["on_duty", "judged"]].any(axis=None):
        raise InputError("drives.error.nothing_to_score", file=settings.logs)
    found["frames"]["line"] = lines[found["frames"].index]
    tables = gather({name: [table] for name, table in found.items()}, drives, settings.split_by)
    driving = Driving(tables, settings)
    frames = driving.timeline.frames
    # A log without a sensor that the model relies on must not be scored on medians.
    if missing := [
        name
        for name in getattr(system.model, "features", [])
        if len(frames) and frames[name].isna().all()
    ]:
        raise InputError("drives.error.features_unavailable", file=settings.logs, missing=missing)

    replayed = SystemRun.of(system, driving)
    assert replayed.scores
    trials = [replayed, *logged_system_runs(driving), *own_system_runs(own, driving, imported)]
    on = driving.timeline.is_on(replayed.alarms)[driving.timeline.on_duty].astype(np.int64)
    scores = frames.set_index("line")[["drive", "vehicle", "time"]].assign(
        score=replayed.scores.values, departure=on
    )
    events = pd.concat(map(events_of, trials)).assign(part="new")[CONTRACTS["events"].names()]
    rows = [{"model": trial.name} | figures(trial, tables["vehicles"]) for trial in trials]
    return Replay(scores, events, pd.DataFrame(rows), checked)
