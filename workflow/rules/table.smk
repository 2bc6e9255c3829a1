# A labelled table, and new rows to score.

READING = ("read", "missing", "same_units")

# What the shared rules get from a run on a table. logs.smk gives the same names.
VEHICLES, VEHICLE_SPLIT, LIVE_FRAMES, WARNINGS, PAGES = [], [], [], [], []
UNAVAILABLE = dict.fromkeys(("crossings", "warnings", "standard", "forecast"), "error.needs_logs")


rule load:
    """Read and check the table, and account for every row and column."""
    input:
        table=the_table,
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
        job=step(data.load, *TableSettings.model_fields, per_job=table_checksum),
    run:
        call(data.load, locals())


if SETTINGS.new:

    rule check_new:
        """Stop before any training if the rows of `new` cannot be scored."""
        input:
            rows=ROWS,
            new=lambda wildcards: RUN.new.as_posix(),
        output:
            checked=work(f"checked/{RUN.prediction.stem}/new_rows"),
        log:
            log_file("check_new"),
        priority: 3
        conda:
            ENVIRONMENT
        resources:
            mem_mb=memory,
        params:
            job=step(predict.check_new, *READING, per_job=new_checksums),
        run:
            call(predict.check_new, locals())

    rule predict:
        """Score the rows of `new` with the chosen model and its threshold."""
        input:
            models=MODEL_FILES,
            tables=tables("dataset", "models", "thresholds"),
            checked=rules.check_new.output,
            new=lambda wildcards: RUN.new.as_posix(),
        output:
            scores=RUN.prediction.as_posix(),
        log:
            log_file("predict"),
        conda:
            ENVIRONMENT
        resources:
            mem_mb=memory,
        params:
            job=step(predict.predict, *READING, per_job=new_checksums),
        run:
            call(predict.predict, locals())
