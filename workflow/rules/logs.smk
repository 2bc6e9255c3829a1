# From drive logs to frames. Files are read in batches, and drives are labelled in as many shards.

LABELLING = ("cleaning", "horizon", "vehicle_width", "min_speed", "signalled", "signal_memory")
FORMAT = ("log_format", "vehicle_table") if SETTINGS.logs else ()
PARTS = [str(number) for number in range(len(RUN.batches))]


rule simulate:
    """Make synthetic drives, when `simulate` stands in for `logs`."""
    output:
        work("simulated_drives.csv"),
    params:
        job=step("simulate", "simulate"),
    script:
        STEP


rule read_logs:
    """Read one batch of logs into SI units, and deal its drives out to the shards."""
    input:
        lambda wildcards: [path.as_posix() for path in RUN.batches[int(wildcards.batch)].files],
    output:
        samples=work("batches/{batch}/samples.parquet"),
        columns=work("batches/{batch}/columns.parquet"),
        lines=work("batches/{batch}/lines.parquet"),
    wildcard_constraints:
        batch="|".join(PARTS),
    params:
        job=step("read_logs", *FORMAT, more=batch_to_read),
    script:
        STEP


rule label_drives:
    """Clean the drives of one shard, find their crossings, and compute features and labels."""
    input:
        expand(rules.read_logs.output.samples, batch=PARTS),
    output:
        frames=work("shards/{shard}/frames.parquet"),
        excursions=work("shards/{shard}/excursions.parquet"),
        drives=work("shards/{shard}/drives.parquet"),
    wildcard_constraints:
        shard="|".join(PARTS),
    resources:
        mem_mb=lambda wildcards, input, attempt: attempt
        * int(1000 + 25 * input.size_mb / len(PARTS)),
    params:
        job=step("label_drives", *LABELLING, more=lambda wildcards: {"shard": int(wildcards.shard)}),
    script:
        STEP


rule crossings:
    """Check that the logs make sense, list their crossings, and account for every row."""
    input:
        columns=expand(rules.read_logs.output.columns, batch=PARTS),
        lines=expand(rules.read_logs.output.lines, batch=PARTS),
        drives=expand(rules.label_drives.output.drives, shard=PARTS),
        excursions=expand(rules.label_drives.output.excursions, shard=PARTS),
    output:
        tables("crossings", "log_summary", "log_rows", "log_columns", "log_drives"),
    params:
        job=step("crossings", *LABELLING),
    script:
        STEP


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
    params:
        job=step("frames", "folds", "split_by", "vehicle_width"),
    script:
        STEP
