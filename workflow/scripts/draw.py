from adapter import running
from lane_departure.figures.render import draw_all

with running(globals()) as job:
    draw_all(job["drawers"], job.tables, job["language"], job.outputs)
