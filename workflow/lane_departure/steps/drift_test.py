import joblib

from lane_departure.core.arrays import Tables
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps.job import Job
from lane_departure.warning.drift_test import drift_test


def run(job: Job) -> Tables:
    return {
        "drift_test": drift_test(joblib.load(job.inputs[0]).values(), job.settings(DriveSettings))
    }
