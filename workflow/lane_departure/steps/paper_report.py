from lane_departure.core.arrays import Tables
from lane_departure.report.paper import paper_report
from lane_departure.report.publish import open_page, publish
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    page = open_page(job.tables, job["language"], job["settings"])
    publish(paper_report(page), page.words, job.inputs, job.outputs)
    return {}
