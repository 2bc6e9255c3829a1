# From drive logs to frames. Files are read in batches, and drives are labelled in as many shards.

LABELLING = ("cleaning", "horizon", "vehicle_width", "min_speed", "signalled", "signal_memory")
LABELLING += ("lane_changes", "line_offset", "skip_drives")
FORMAT = ("log_format", "vehicle_table") if SETTINGS.logs else ()
SUMMARY = {"files_passed_over": RUN.logs.passed_over, "synthetic": RUN.source["synthetic"]}
GATHERED = ("frames", "tracks", "excursions", "logged_alarms", "blind_spells", "vehicles")
PARTS = [str(number) for number in range(len(RUN.logs.batches))]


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
        lambda wildcards: RUN.logs.paths(RUN.logs.batches[int(wildcards.batch)]),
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


rule survey_drives:
    """Clean the drives of one shard, and find their crossings."""
    input:
        samples=expand(rules.read_logs.output.samples, batch=PARTS),
    output:
        drives=work("shards/{shard}/drives.parquet"),
        excursions=work("shards/{shard}/surveyed_excursions.parquet"),
        fingerprints=work("shards/{shard}/fingerprints.parquet"),
    wildcard_constraints:
        shard="|".join(PARTS),
    resources:
        mem_mb=shard_memory,
    params:
        job=step("survey_drives", *LABELLING, more=side_files),
    script:
        STEP


rule crossings:
    """Check that the logs make sense, list their excursions, and account for every row."""
    input:
        columns=expand(rules.read_logs.output.columns, batch=PARTS),
        lines=expand(rules.read_logs.output.lines, batch=PARTS),
        drives=expand(rules.survey_drives.output.drives, shard=PARTS),
        excursions=expand(rules.survey_drives.output.excursions, shard=PARTS),
        fingerprints=expand(rules.survey_drives.output.fingerprints, shard=PARTS),
    output:
        tables("crossings", "excursions", "log_summary", "log_rows", "log_columns", "log_drives"),
    params:
        job=step("crossings", *LABELLING, *FORMAT, more=side_files, summary=SUMMARY),
    script:
        STEP


rule label_drives:
    """Compute the features and labels of the drives of one shard."""
    input:
        tables("log_summary"),
        samples=expand(rules.read_logs.output.samples, batch=PARTS),
    output:
        frames=work("shards/{shard}/frames.parquet"),
        excursions=work("shards/{shard}/excursions.parquet"),
        logged_alarms=work("shards/{shard}/logged_alarms.parquet"),
        blind_spells=work("shards/{shard}/blind_spells.parquet"),
    wildcard_constraints:
        shard="|".join(PARTS),
    resources:
        mem_mb=shard_memory,
    params:
        job=step("label_drives", *LABELLING, more=side_files),
    script:
        STEP


rule frames:
    """Gather the frames of all drives: all live ones, and the table that `load` reads."""
    input:
        tables("log_drives"),
        frames=expand(rules.label_drives.output.frames, shard=PARTS),
        excursions=expand(rules.label_drives.output.excursions, shard=PARTS),
        logged_alarms=expand(rules.label_drives.output.logged_alarms, shard=PARTS),
        blind_spells=expand(rules.label_drives.output.blind_spells, shard=PARTS),
    output:
        [work(f"{name}.parquet") for name in GATHERED],
    params:
        job=step("frames", "split_by"),
    script:
        STEP
