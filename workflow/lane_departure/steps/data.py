"""From the table, or the frames of the drive logs, to split and z-scored rows."""

from lane_departure.steps.job import Job


def load(job: Job) -> None:
    from lane_departure.core.schema import TableSettings
    from lane_departure.inputs.table import load_table
    from lane_departure.report.table_in_brief import what_was_read

    tables = load_table(job.input["table"][0], job.settings(TableSettings))
    tables["dataset"] = tables["dataset"].assign(**job["source"], method="sound")
    job.notices += what_was_read(tables, job.words)
    job.write(tables)


def load_frames(job: Job) -> None:
    from lane_departure.core.checksums import checksum
    from lane_departure.core.schema import TableSettings
    from lane_departure.logs.fleet.frames import require_departures
    from lane_departure.logs.fleet.frames_as_rows import frames_as_rows
    from lane_departure.report.table_in_brief import what_was_read

    require_departures(job.tables, job["folds"], job["vehicle_width"])
    tables = frames_as_rows(job.tables["frames"], job.settings(TableSettings))
    source = job["source"] | {"sha256": checksum(job.input["frames"][0])}
    tables["dataset"] = tables["dataset"].assign(**source, method="sound")
    job.notices += what_was_read(tables, job.words)
    job.write(tables)


def assign_rows(job: Job) -> None:
    from lane_departure.modelling.splits import split_by_vehicle, split_table

    choices = job["folds"], job["seed"], job["test_share"]
    if "vehicles" in job.tables:
        job.write(split_by_vehicle(job.tables["frames"], job.tables["vehicles"], *choices))
    else:
        job.write({"split": split_table(job.tables["rows"], *choices)})


def zscore(job: Job) -> None:
    from lane_departure.analysis.description import describe
    from lane_departure.steps.figures import draw

    job.write(describe(job.rows()))
    draw(job)


def checks(job: Job) -> None:
    from lane_departure.analysis.checks import run_checks

    job.write({"checks": run_checks(job.rows(), job.tables)})
