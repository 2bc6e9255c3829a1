from adapter import running
from lane_departure.report.main import main_report
from lane_departure.report.publish import publish

with running(globals()) as job:
    publish(main_report, job.inputs, job["language"], job["settings"], job.outputs)
