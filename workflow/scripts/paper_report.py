from adapter import running
from lane_departure.report.paper import paper_report
from lane_departure.report.publish import publish

with running(globals()) as job:
    publish(paper_report, job.inputs, job["language"], job["settings"], job.outputs)
