from adapter import running
from lane_departure.analysis.description import standardised
from lane_departure.analysis.pca import pca_tables

with running(globals()) as job:
    training = job.rows().training.numeric
    job.write(pca_tables(training, standardised(training, job.tables["zscore"]), job["seed"]))
