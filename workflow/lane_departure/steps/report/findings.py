"""The step that makes the judgements which the report states."""

import pandas as pd

from lane_departure.analysis.model_findings import model_findings
from lane_departure.core.judgement import Judgement
from lane_departure.steps.job import Job
from lane_departure.warning.system_findings import warning_findings


def run(job: Job) -> None:
    """Write the answer to each question, such as which model is best."""
    findings = list(model_findings(job.tables))
    if "warnings" in job.tables:
        findings += warning_findings(job.tables["warnings"])
    job.write({"findings": pd.DataFrame(findings, columns=list(Judgement._fields))})
