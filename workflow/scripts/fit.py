from adapter import running
from lane_departure.modelling.training import train_and_score

with running(globals()) as job:
    fitted, tables = train_and_score(job.wildcards.model, job["grid"], job.rows(), job["seed"])
    job.write(tables)
    fitted.save(job.output("model"))
