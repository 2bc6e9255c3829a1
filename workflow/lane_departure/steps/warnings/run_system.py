"""The step that runs one of the user's own algorithms."""

from pathlib import Path

import pandas as pd

from lane_departure.steps.job import Job
from lane_departure.warning.own import warned_sides


def run(job: Job) -> None:
    """Write the sides for which the algorithm warns at each frame, and a copy of its code."""
    [files] = job["own"].values()
    script = Path(files[0])  # The other files are modules that it imports.
    sides = warned_sides(script, job.tables["tracks"], job.also_read)
    job.write({"sides": pd.DataFrame({"sides": sides})})

    # With the copy, the study can replay new logs wherever it is taken.
    copies = job.build / "models" / "systems" / job.wildcards["system"]
    for path in {Path(file) for file in [*files, *job.also_read]}:
        job.write_further(copies / path.relative_to(script.parent), path.read_bytes())
