# Use the chosen model. Included only when `new` is set.

from lane_departure.logs.settings import DriveSettings

READING = DriveSettings.model_fields if SETTINGS.uses_logs else ("read", "missing")


rule check_new:
    """Stop before any training if the rows of `new` cannot be scored."""
    input:
        ROWS,
        new=lambda wildcards: RUN.new.as_posix(),
    output:
        work(f"checked/{RUN.prediction.stem}/new_rows.parquet"),
    priority: 3
    params:
        job=step("check_new", *READING, "same_units", more=new_file),
    script:
        STEP


rule predict:
    """Score the rows of `new` with the chosen model and its threshold."""
    input:
        MODEL_FILES,
        tables("dataset", "models", "thresholds"),
        [] if SETTINGS.uses_logs else rules.check_new.output,
        new=lambda wildcards: RUN.new.as_posix(),
    output:
        RUN.prediction.as_posix(),
    params:
        job=step("predict", *READING, "same_units", more=new_file, from_logs=SETTINGS.uses_logs),
    script:
        STEP
