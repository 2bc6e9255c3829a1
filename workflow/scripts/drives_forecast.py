from adapter import running
from lane_departure.drives.forecast import score_forecasts

with running(globals()) as job:
    tracks, frames, split = (job.tables[name] for name in ("tracks", "frames", "split"))
    table = score_forecasts(tracks, frames["vehicle"], split, job["horizon"], job["seed"])
    job.write({"forecast": table})
