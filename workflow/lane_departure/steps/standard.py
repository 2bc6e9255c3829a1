import pandas as pd

from lane_departure.core.arrays import Tables
from lane_departure.logs.settings import DriveSettings
from lane_departure.report.warnings import standard_in_brief
from lane_departure.steps.job import Job
from lane_departure.warning.standard import COLUMNS, against_standard
from lane_departure.warning.trials import Driving, logged_trials


def run(job: Job) -> Tables:
    settings, tables = job.settings(DriveSettings), job.tables
    if "trained_standard" in tables:
        table = tables["trained_standard"][COLUMNS]
    else:
        driving = Driving(tables["tracks"], tables["excursions"], settings, seed=0)
        trials = logged_trials(tables["logged_alarms"], driving)
        table = pd.concat(
            [against_standard(each, settings.standard) for each in trials]
            or [pd.DataFrame(columns=COLUMNS)]
        )
    job.notices += standard_in_brief(
        table, "trained_standard" in tables, settings.standard, job.words
    )
    return {"standard": table}
