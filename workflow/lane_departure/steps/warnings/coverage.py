"""The step that accounts for every second of the drives."""

import pandas as pd

from lane_departure.core.contracts import CONTRACTS
from lane_departure.steps.job import Job
from lane_departure.steps.warnings.job_inputs import read_driving
from lane_departure.warning.learners import LEARNERS
from lane_departure.warning.rules import RULES


def run(job: Job) -> None:
    """Write for each system, drive and side the seconds that were judged or not, and why."""
    driving = read_driving(job)
    tables = [
        driving.coverage_of(name).table().assign(system=name) for name in driving.logged_systems
    ]
    # Rules, models and the user's algorithms all run on the camera's readings.
    names = [*job["own_names"], *RULES, *LEARNERS, *job["model_names"]]
    computed = driving.computed.table()
    tables += [computed.assign(system=name) for name in names]
    job.write({"coverage": pd.concat(tables)[CONTRACTS["coverage"].names()]})
