import pandas as pd

from lane_departure.analysis.findings import judge_models
from lane_departure.core.arrays import Tables
from lane_departure.steps.job import Job
from lane_departure.warning.findings import judge_warnings


def run(job: Job) -> Tables:
    found = list(judge_models(job.tables))
    if "warnings" in job.tables:
        found += judge_warnings(job.tables["warnings"])
    return {"findings": pd.DataFrame(found, columns=["question", "subject", "answer"])}
