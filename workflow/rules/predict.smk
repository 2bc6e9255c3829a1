# Use the chosen model. Included only when `new` is set.


rule predict:
    """Score the rows of `new` with the chosen model and its threshold."""
    input:
        MODEL_FILES,
        tables("dataset", "models", "thresholds"),
        new=lambda wildcards: RUN.new.as_posix(),
    output:
        RUN.prediction.as_posix(),
    log:
        log_of("predict"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=lambda wildcards: job(
            "predict",
            "read",
            "missing",
            "same_units",
            new=checksum(RUN.new),
            drives=RUN.drive_settings,
        ),
    script:
        "../scripts/predict.py"
