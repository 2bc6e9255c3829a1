# From drive logs to rows. Files are read in batches, and drives are labelled in shards.

from lane_departure.engine.messages import ASSUMED

BATCHES = list(RUN.logs.batches)
SHARDS = [str(shard) for shard in range(RUN.logs.shards)]

# Simulated drives have a fixed format.
FORMAT_SETTINGS = ["log_format"] if SETTINGS.logs else []
LABELLING_SETTINGS = [
    "cleaning",
    "horizon",
    "vehicle_width",
    "vehicle_table",
    "line_offset",
    "min_speed",
    "signalled",
    "signal_memory",
    "lane_changes",
    "skip_drives",
    "review",
    "simulate",
]

# What the shared rules get from a run on logs. table.smk gives the same names.
VEHICLES = work("frames", "vehicles")
VEHICLE_SPLIT = work("vehicle_split")
LIVE_FRAMES = work("tracks") + VEHICLE_SPLIT
WARNINGS = tables("warnings")
PAGES = [f"{BUILD}/events.html"]
COVERAGE = tables("coverage")
UNAVAILABLE = {"paper": "error.paper_needs_table"}


rule simulate:
    """Make synthetic drives, when `simulate` stands in for `logs`."""
    output:
        drives=f"{BUILD}/work/simulated_drives.csv",
    log:
        log_file("simulate"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("logs.simulate", settings=["simulate"]),
    run:
        call(locals())


rule read_logs:
    """Read one batch of logs into SI units."""
    input:
        logs=logs_of_batch,
    output:
        samples=work("batches/{batch}/samples"),
        columns=work("batches/{batch}/columns"),
        lines=work("batches/{batch}/lines"),
        findings=work("batches/{batch}/findings"),
    log:
        log_file("read_logs_{batch}"),
    wildcard_constraints:
        batch="|".join(BATCHES),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("logs.read_logs", settings=FORMAT_SETTINGS, per_job=batch_to_read),
    run:
        call(locals())


rule survey_drives:
    """Clean the drives of one shard, and find their crossings."""
    input:
        samples=expand(rules.read_logs.output.samples, batch=BATCHES),
    output:
        drives=work("shards/{shard}/drives"),
        excursions=work("shards/{shard}/surveyed_excursions"),
        fingerprints=work("shards/{shard}/fingerprints"),
        marks=work("shards/{shard}/marks"),
    log:
        log_file("survey_drives_{shard}"),
    wildcard_constraints:
        shard="|".join(SHARDS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("logs.survey_drives", settings=LABELLING_SETTINGS, per_job=side_files),
    run:
        call(locals())


rule crossings:
    """Check that the logs make sense, list their excursions, and account for every row."""
    input:
        columns=expand(rules.read_logs.output.columns, batch=BATCHES),
        lines=expand(rules.read_logs.output.lines, batch=BATCHES),
        findings=expand(rules.read_logs.output.findings, batch=BATCHES),
        drives=expand(rules.survey_drives.output.drives, shard=SHARDS),
        excursions=expand(rules.survey_drives.output.excursions, shard=SHARDS),
        fingerprints=expand(rules.survey_drives.output.fingerprints, shard=SHARDS),
        marks=expand(rules.survey_drives.output.marks, shard=SHARDS),
    output:
        found=tables("crossings", "excursions"),
        account=tables("log_summary", "log_rows", "log_columns", "log_drives", "reviewed"),
        assumed=f"{BUILD}/{ASSUMED}",
    log:
        log_file("crossings"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step(
            "logs.crossings",
            settings=LABELLING_SETTINGS + FORMAT_SETTINGS,
            per_job=side_files,
            summary={
                "files_passed_over": RUN.logs.passed_over,
                "synthetic": RUN.source["synthetic"],
            },
        ),
    run:
        call(locals())


rule label_drives:
    """Compute the features and labels of the drives of one shard."""
    input:
        checked=tables("log_summary"),
        samples=expand(rules.read_logs.output.samples, batch=BATCHES),
    output:
        frames=work("shards/{shard}/frames"),
        excursions=work("shards/{shard}/excursions"),
        logged_alarms=work("shards/{shard}/logged_alarms"),
        account=work("shards/{shard}/account"),
        readings=work("shards/{shard}/readings"),
    log:
        log_file("label_drives_{shard}"),
    wildcard_constraints:
        shard="|".join(SHARDS),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("logs.label_drives", settings=LABELLING_SETTINGS, per_job=side_files),
    run:
        call(locals())


rule frames:
    """Gather the frames of all drives: all live ones, and the table that `load` reads."""
    input:
        drives=tables("log_drives"),
        frames=expand(rules.label_drives.output.frames, shard=SHARDS),
        excursions=expand(rules.label_drives.output.excursions, shard=SHARDS),
        logged_alarms=expand(rules.label_drives.output.logged_alarms, shard=SHARDS),
        account=expand(rules.label_drives.output.account, shard=SHARDS),
        readings=expand(rules.label_drives.output.readings, shard=SHARDS),
    output:
        gathered=work(
            "frames", "tracks", "excursions", "logged_alarms", "account", "readings", "vehicles"
        ),
    log:
        log_file("frames"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("logs.gather_frames", settings=["split_by"]),
    run:
        call(locals())


rule load:
    """Take the frames as the rows to train on."""
    input:
        frames=work("frames"),
        excursions=work("excursions"),
        about=tables("log_summary"),
    output:
        rows=work("rows"),
        tables=tables("dataset", "columns", "left_out", "missing_cells"),
    log:
        log_file("load"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step(
            "data.load_frames",
            settings=TABLE_SETTINGS,
            source=RUN.source,
        ),
    run:
        call(locals())
