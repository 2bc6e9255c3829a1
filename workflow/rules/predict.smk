# Use the chosen model on a new table. Included only when `new` is set.

READING = ("read", "missing", "same_units")


rule check_new:
    """Stop before any training if the rows of `new` cannot be scored."""
    input:
        ROWS,
        new=lambda wildcards: RUN.new.as_posix(),
    output:
        work(f"checked/{RUN.prediction.stem}/new_rows.parquet"),
    priority: 3
    params:
        job=step("check_new", *READING, more=new_files),
    script:
        STEP


rule predict:
    """Score the rows of `new` with the chosen model and its threshold."""
    input:
        MODEL_FILES,
        tables("dataset", "models", "thresholds"),
        rules.check_new.output,
        new=lambda wildcards: RUN.new.as_posix(),
    output:
        RUN.prediction.as_posix(),
    params:
        job=step("predict", *READING, more=new_files),
    script:
        STEP
