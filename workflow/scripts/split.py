from adapter import running
from lane_departure.modelling.splits import split_table

with running(globals()) as job:
    job.write(
        {"split": split_table(job.tables["rows"], job["folds"], job["seed"], job["test_share"])}
    )
