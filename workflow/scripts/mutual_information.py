from adapter import running
from lane_departure.analysis.information import information_table

with running(globals()) as job:
    job.write({"mutual_information": information_table(job.rows().training, job["bins"])})
