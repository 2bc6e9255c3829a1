"""The step that computes the features of one shard's frames."""

import pandas as pd

from lane_departure.core.bundles import write_bundle
from lane_departure.logs.fleet.drive_tables import read_drive_table
from lane_departure.logs.fleet.frame_features import with_features
from lane_departure.logs.fleet.learning_sample import count_by_stretch
from lane_departure.steps.job import Job
from lane_departure.steps.logs.shard_inputs import read_events, read_facts


def run(job: Job) -> None:
    """Write the frames that are no copies with their features, and their counts by stretch."""
    facts = read_facts(job.input["facts"][0])
    tracks = pd.DataFrame()
    counts = {}
    if len(facts.drives):
        frames = read_drive_table(job.input["frames"][0])
        frames = with_features(frames, read_drive_table(job.input["tracked"][0]), job["horizon"])
        tracks = facts.applied_to({"frames": frames})["frames"]
        events = read_events(job.input["survey"][0], facts, ["excursions"])
        counts["stretches"] = count_by_stretch(tracks, events["excursions"])
    # Features hardly compress, and trying would take longer than computing them.
    text_columns = ["drive", "vehicle"]
    tracks.to_parquet(job.output["tracks"][0], index=False, use_dictionary=text_columns)
    write_bundle(counts, job.output["counts"][0])
