# From drive logs to frames, and from the models' scores to warnings. Included only for logs.
# Files are read in batches, and drives are labelled in as many shards.

from lane_departure.drives.files import Batch, plan_batches

LABELLING = ("cleaning", "horizon", "vehicle_width", "min_speed", "signalled", "signal_memory")
SIMULATED = Batch({"simulated": Path(work("simulated_drives.csv"))})
with plain_errors(SETTINGS.language):
    BATCHES = plan_batches(SETTINGS, RUN.generated) if SETTINGS.logs else [SIMULATED]
PARTS = {str(number): batch for number, batch in enumerate(BATCHES)}


rule simulate:
    """Make synthetic drives, when `simulate` stands in for `logs`."""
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


rule read_logs:
    """Read one batch of logs into SI units, and deal its drives out to the shards."""
    input:
        lambda wildcards: [path.as_posix() for path in PARTS[wildcards.batch].files],
    output:
        samples=work("batches/{batch}/samples.parquet"),
        columns=work("batches/{batch}/columns.parquet"),
        lines=work("batches/{batch}/lines.parquet"),
    log:
        log_of("read_logs_{batch}"),
    wildcard_constraints:
        batch="|".join(PARTS),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=lambda wildcards: job(
            "drives_read",
            drives=SETTINGS.pick("log_format", "vehicle_table") if SETTINGS.logs else {},
            labels=list(PARTS[wildcards.batch].logs),
            checksums=[checksum(path) for path in PARTS[wildcards.batch].files if SETTINGS.logs],
            shards=len(PARTS),
        ),
    script:
        "../scripts/drives_read.py"


rule label_drives:
    """Clean the drives of one shard, find their crossings, and compute features and labels."""
    input:
        expand(rules.read_logs.output.samples, batch=list(PARTS)),
    output:
        frames=work("shards/{shard}/frames.parquet"),
        excursions=work("shards/{shard}/excursions.parquet"),
        drives=work("shards/{shard}/drives.parquet"),
    log:
        log_of("label_drives_{shard}"),
    wildcard_constraints:
        shard="|".join(PARTS),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards, input, attempt: attempt
        * int(1000 + 25 * input.size_mb / len(PARTS)),
    params:
        job=job("drives_label", drives=SETTINGS.pick(*LABELLING)),
    script:
        "../scripts/drives_label.py"


rule crossings:
    """Check that the logs make sense, list their crossings, and account for every row."""
    input:
        columns=expand(rules.read_logs.output.columns, batch=list(PARTS)),
        lines=expand(rules.read_logs.output.lines, batch=list(PARTS)),
        drives=expand(rules.label_drives.output.drives, shard=list(PARTS)),
        excursions=expand(rules.label_drives.output.excursions, shard=list(PARTS)),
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
        frames=expand(rules.label_drives.output.frames, shard=list(PARTS)),
        excursions=expand(rules.label_drives.output.excursions, shard=list(PARTS)),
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
