"""From drive logs to frames."""

from lane_departure.steps.job import Job


def simulate(job: Job) -> None:
    from lane_departure.logs.settings import Simulation
    from lane_departure.logs.simulation.simulator import sides_in_words, simulate_fleet

    job.write({"simulated_drives": sides_in_words(simulate_fleet(Simulation(**job["simulate"])))})


def read_logs(job: Job) -> None:
    from lane_departure.logs.recordings.files import LogFile
    from lane_departure.logs.recordings.reading import read_batch
    from lane_departure.logs.settings import DriveSettings

    logs = [LogFile(**log) for log in job["files"]]
    settings = job.settings(DriveSettings)
    job.write(read_batch(logs, job["side_files"], settings, job.output["samples"][0]))


def survey_drives(job: Job) -> None:
    from lane_departure.logs.fleet import survey
    from lane_departure.logs.recordings.reading import read_shard
    from lane_departure.logs.recordings.side_tables import read_annotations
    from lane_departure.logs.settings import DriveSettings

    settings = job.settings(DriveSettings)
    side_files = job["side_files"]
    drives = read_shard(job.input["samples"], job["shard"], settings, side_files)
    found = survey.survey_drives(drives, settings, read_annotations(settings, side_files))
    job.write(found | {"surveyed_excursions": found["excursions"]})


def crossings(job: Job) -> None:
    from lane_departure.logs.fleet.survey import check_and_summarise_logs
    from lane_departure.logs.recordings.side_tables import read_annotations
    from lane_departure.logs.settings import DriveSettings
    from lane_departure.report.logs_in_brief import what_the_logs_hold

    settings = job.settings(DriveSettings)
    notes = read_annotations(settings, job["side_files"])
    tables = check_and_summarise_logs(
        {name: job.read_all(name) for name in job.input}, settings, notes
    )
    tables["log_summary"] = tables["log_summary"].assign(**job["summary"])
    job.notices += what_the_logs_hold(tables, job.words)
    job.write(tables)


def label_drives(job: Job) -> None:
    from lane_departure.logs.fleet import frames
    from lane_departure.logs.recordings.reading import read_shard
    from lane_departure.logs.recordings.side_tables import read_annotations
    from lane_departure.logs.settings import DriveSettings

    settings = job.settings(DriveSettings)
    side_files = job["side_files"]
    drives = read_shard(job.input["samples"], job["shard"], settings, side_files)
    job.write(frames.label_drives(drives, settings, read_annotations(settings, side_files)))


def gather_frames(job: Job) -> None:
    from lane_departure.logs.fleet.frames import gather

    shards = {name: job.read_all(name) for name in job.input if name != "drives"}
    job.write(gather(shards, job.tables["log_drives"], job["split_by"]))
