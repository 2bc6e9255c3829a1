"""What Snakemake runs for a job that cannot use a warm worker, as under conda."""

import sys
from pathlib import Path

# The library beside the Snakefile, even if another copy is installed. It takes the place of this
# folder, whose modules would shadow others.
HERE = Path(__file__).resolve().parent
sys.path[:] = [str(HERE.parents[1]), *(each for each in sys.path if Path(each).resolve() != HERE)]

from lane_departure.engine.worker import run_alone  # noqa: E402

run_alone(globals()["snakemake"])
