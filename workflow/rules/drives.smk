"""From drive logs to frames, and from the models' scores to warnings. Included only for logs."""

from lane_departure.drives.files import in_batches, log_files, refuse_inside, vehicle_file
from lane_departure.orchestration.start import GENERATED

LABELLING = ("cleaning", "horizon", "vehicle_width", "min_speed", "signalled", "signal_memory")

if SETTINGS.simulate:
    BATCHES, SIDE_TABLE = [{"simulated": Path(work("simulated_drives.csv"))}], []

    rule simulate:
        """Make synthetic drives."""
        output:
            work("simulated_drives.csv"),
        log:
            log_of("simulate"),
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=memory,
        params:
            job=job("drives_simulate", "simulate"),
        script:
            "../scripts/drives_simulate.py"

else:
    with plain_errors(SETTINGS.language):
        LOGS = log_files(SETTINGS)
        SIDE_TABLE = [vehicle_file(SETTINGS)] if SETTINGS.vehicle_table else []
        refuse_inside(LOGS + SIDE_TABLE, [RUN.results / name for name in GENERATED])
        BATCHES = in_batches(LOGS, SETTINGS.batch_megabytes)

# Files are read in batches, and drives are labelled in as many shards.
PARTS = [str(number) for number in range(len(BATCHES))]
PART_PATTERN = "|".join(PARTS)
BATCH_FILES = {part: [*batch.values(), *SIDE_TABLE] for part, batch in zip(PARTS, BATCHES)}


rule read_logs:
    """Read one batch of logs into SI units, and deal its drives out to the shards."""
    input:
        lambda wildcards: [path.as_posix() for path in BATCH_FILES[wildcards.batch]],
    output:
        samples=work("batches/{batch}/samples.parquet"),
        columns=work("batches/{batch}/columns.parquet"),
        lines=work("batches/{batch}/lines.parquet"),
    log:
        log_of("read_logs_{batch}"),
    wildcard_constraints:
        batch=PART_PATTERN,
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=lambda wildcards: job(
            "drives_read",
            drives=SETTINGS.pick("log_format", "vehicle_table") if SETTINGS.logs else {},
            labels=list(BATCHES[int(wildcards.batch)]),
            checksums=[checksum(path) for path in BATCH_FILES[wildcards.batch] if SETTINGS.logs],
            shards=len(PARTS),
        ),
    script:
        "../scripts/drives_read.py"


rule label_drives:
    """Clean the drives of one shard, find their crossings, and compute features and labels."""
    input:
        expand(rules.read_logs.output.samples, batch=PARTS),
    output:
        frames=work("shards/{shard}/frames.parquet"),
        excursions=work("shards/{shard}/excursions.parquet"),
        drives=work("shards/{shard}/drives.parquet"),
    log:
        log_of("label_drives_{shard}"),
    wildcard_constraints:
        shard=PART_PATTERN,
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, input, attempt: attempt * int(1000 + 25 * input.size_mb / len(PARTS)),
    params:
        job=job("drives_label", drives=SETTINGS.pick(*LABELLING)),
    script:
        "../scripts/drives_label.py"


rule crossings:
    """Check that the logs make sense, list their crossings, and account for every row."""
    input:
        columns=expand(rules.read_logs.output.columns, batch=PARTS),
        lines=expand(rules.read_logs.output.lines, batch=PARTS),
        drives=expand(rules.label_drives.output.drives, shard=PARTS),
        excursions=expand(rules.label_drives.output.excursions, shard=PARTS),
    output:
        tables("crossings", "log_summary", "log_rows", "log_columns", "log_drives"),
    log:
        log_of("crossings"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("drives_crossings", drives=SETTINGS.pick(*LABELLING)),
    script:
        "../scripts/drives_crossings.py"


rule frames:
    """Gather the frames of all drives into the table that `load` reads."""
    input:
        checked=rules.crossings.output,
        frames=expand(rules.label_drives.output.frames, shard=PARTS),
        excursions=expand(rules.label_drives.output.excursions, shard=PARTS),
    output:
        work("frames.parquet"),
        work("tracks.parquet"),
        work("excursions.parquet"),
    log:
        log_of("frames"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("drives_frames", "folds", drives=SETTINGS.pick("split_by", "vehicle_width")),
    script:
        "../scripts/drives_frames.py"


rule warnings:
    """Timely warnings, lead times and false alarms, for each model and for time to crossing."""
    input:
        rules.frames.output,
        work("predictions.parquet"),
    output:
        tables("warnings", "warnings_by_vehicle", "warning_tradeoff"),
        tables("lead_times", "warning_examples"),
    log:
        log_of("warnings"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job(
            "drives_warnings",
            "seed",
            drives=SETTINGS.pick("horizon", "min_lead", "timely_share", "cleaning"),
        ),
    script:
        "../scripts/drives_warnings.py"


rule forecast:
    """The error in forecasting the lateral offset one horizon ahead."""
    input:
        rules.frames.output,
        tables("split"),
    output:
        tables("forecast"),
    log:
        log_of("forecast"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("drives_forecast", "horizon", "seed"),
    script:
        "../scripts/drives_forecast.py"
