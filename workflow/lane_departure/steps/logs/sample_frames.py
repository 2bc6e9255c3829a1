"""The step that splits the vehicles, and draws the samples that systems learn from."""

from lane_departure.core.bundles import Bundles
from lane_departure.core.storage import read_table
from lane_departure.logs.fleet.learning_sample import (
    require_departures,
    sample_frames,
    sample_stretches,
    vehicle_counts,
)
from lane_departure.modelling.splits import split_vehicles, with_folds
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write each vehicle's fold, the frames to fit models to, and the stretches to tune on."""
    stretches = Bundles(job.input["counts"])["stretches"]
    width = job.tables["log_summary"]["vehicle_width"].iloc[0]
    require_departures(stretches, job.tables["crossings"], job["folds"], width)
    vehicles = vehicle_counts(stretches)
    vehicle_split = split_vehicles(vehicles, job["folds"], job["seed"], job["test_share"])
    stretches = with_folds(stretches, vehicle_split).dropna(subset="fold")

    shards = (tracks for tracks in map(read_table, job.input["tracks"]) if len(tracks))
    job.write(sample_frames(shards, stretches))
    job.write({"vehicle_split": vehicle_split, "stretches": sample_stretches(stretches)})
