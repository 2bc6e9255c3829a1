from adapter import running
from lane_departure.analysis.evaluation import evaluate

with running(globals()) as job:
    tables = job.tables
    job.write(evaluate(tables["predictions"], tables["thresholds"], tables["rows"], job["seed"]))
