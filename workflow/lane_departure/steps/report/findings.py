"""The step that makes the judgements which the report states."""

import pandas as pd

from lane_departure.analysis.model_findings import judge_models
from lane_departure.steps.job import Job
from lane_departure.warning.system_findings import judge_warnings


def run(job: Job) -> None:
    """Write the answer to each question, such as which model is best."""
    findings = list(judge_models(job.tables))
    if "warnings" in job.tables:
        findings += judge_warnings(job.tables["warnings"])
    job.write({"findings": pd.DataFrame(findings, columns=["question", "subject", "answer"])})
