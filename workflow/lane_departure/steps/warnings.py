import joblib
import pandas as pd

from lane_departure.core.arrays import Tables
from lane_departure.logs.settings import DriveSettings
from lane_departure.modelling.splits import with_folds
from lane_departure.steps.job import Job
from lane_departure.warning.alarms import System
from lane_departure.warning.cross_fitting import cross_fit
from lane_departure.warning.driving import Driving
from lane_departure.warning.least_margin import LEAST_MARGIN
from lane_departure.warning.names import SELECTED
from lane_departure.warning.scores import warning_tables
from lane_departure.warning.standard import against_standard


def run(job: Job) -> Tables:
    settings, tables = job.settings(DriveSettings), job.tables
    frames = tables["frames"][["row", "frame"]]
    models = [
        (
            System(path.stem, "", joblib.load(path)),
            pd.concat([rows.merge(frames, on="row"), others]),
        )
        for path, rows, others in zip(
            job.named["models"], *map(job.read_all, ("scores", "others")), strict=True
        )
    ]
    least_margin = System(LEAST_MARGIN, "m", joblib.load(job.input("least_margin")))
    driven = {name: tables[name] for name in ("excursions", "logged_alarms", "blind_spells")}
    driving = Driving(driven | {"tracks": with_folds(tables)}, settings, job["seed"])
    fit = cross_fit(
        driving, [*models, (least_margin, tables["live_scores"])], settings.timely_share
    )
    joblib.dump(fit.systems, job.outputs[0])
    trials = [trial for trial in fit.trials["test"] if trial.name != SELECTED]
    standard = against_standard(trials, driving, settings.standard)
    return warning_tables(fit, tables["vehicles"], settings) | {"trained_standard": standard}
