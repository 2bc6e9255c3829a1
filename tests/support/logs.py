"""Runs logs through what the rules do, without Snakemake."""

import pytest
import yaml

from lane_departure.core.errors import InputError
from lane_departure.core.wording.words import LANGUAGES, Words
from lane_departure.logs.fleet.frames import gather_shards, label_drives
from lane_departure.logs.fleet.survey import check_and_summarise_logs, survey_drives
from lane_departure.logs.recordings.files import plan_logs
from lane_departure.logs.recordings.reading import read_batch, read_shard
from lane_departure.logs.recordings.side_tables import read_annotations
from lane_departure.logs.settings import DriveSettings
from lane_departure.warning.driving import Driving
from support.project import ROOT


def preset(name):
    options = yaml.safe_load((ROOT / f"config/{name}.yaml").read_bytes())
    return {key: value for key, value in options.items() if key not in ("logs", "note")}


def by_name(steps):
    return {name: [step[name] for step in steps] for name in steps[0]}


def process(logs, scratch, **options):
    """From the files to the frames."""
    settings = DriveSettings(**options | {"logs": str(logs)})
    plan = plan_logs(settings, generated=[scratch / "results"])
    stored = [scratch / f".{number}.parquet" for number in range(len(plan.batches))]
    read = [
        read_batch(batch, plan.side_files, settings, path)
        for batch, path in zip(plan.batches.values(), stored, strict=True)
    ]
    shards = [
        read_shard(stored, (number, plan.shards), settings, plan.side_files)
        for number in range(plan.shards)
    ]
    for path in stored:
        path.unlink()
    notes = read_annotations(settings, plan.side_files)
    surveyed = [survey_drives(shard, settings, notes) for shard in shards]
    tables = check_and_summarise_logs(by_name(read) | by_name(surveyed), settings, notes)
    labelled = by_name([label_drives(shard, settings, notes) for shard in shards])
    tables["listed"] = tables["excursions"]  # The table for users; the next has every field.
    tables |= gather_shards(labelled, tables["log_drives"], settings.split_by)
    return tables | {"passed_over": plan.passed_over}


def refusal(action, *arguments, **options):
    """The key of the error, whose sentence must come out in every language."""
    with pytest.raises(InputError) as caught:
        action(*arguments, **options)
    assert all(Words(language).explain(caught.value) for language in LANGUAGES)
    return caught.value.key.removeprefix("drives.error.")


def driven(samples, settings=None):
    """From samples that are in our units and codes already, to what the judge works on."""
    settings = settings or DriveSettings()
    samples = samples.assign(vehicle=samples.get("vehicle", "v"), drive=samples.get("drive", "a"))
    switches = [name for name in samples if name.startswith(("turn_signal", "warning"))]
    samples = samples.astype(dict.fromkeys(switches, float)).reset_index(drop=True)
    vehicles = samples.groupby("drive")["vehicle"].first()
    found = label_drives(samples, settings)
    tables = {name: own.assign(vehicle=own["drive"].map(vehicles)) for name, own in found.items()}
    return Driving(tables | {"tracks": tables["frames"]}, settings)
