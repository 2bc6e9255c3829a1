import joblib
import pandas as pd

from lane_departure.core.arrays import Tables
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job
from lane_departure.warning.least_margin import LEAST_MARGIN
from lane_departure.warning.scores import warning_tables
from lane_departure.warning.training import try_systems


def run(job: Job) -> Tables:
    settings, frames = job.settings(DriveSettings), job.tables["frames"][["row", "frame"]]
    models = {}
    for path, rows, others in zip(
        job.named["models"], *map(job.read_all, ("scores", "others")), strict=True
    ):
        models[path.stem] = joblib.load(path), pd.concat([rows.merge(frames, on="row"), others])
    models[LEAST_MARGIN] = joblib.load(job.input("least_margin")), job.tables["live_scores"]
    trials = try_systems(job.tables, models, settings, job["seed"])
    joblib.dump({each.name: each.system for each in trials["test"] if each.system}, job.outputs[0])
    return warning_tables(trials, job.tables["vehicles"], settings)
