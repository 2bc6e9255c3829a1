# From the table, or the frames of the drive logs, to split and z-scored rows.


rule load:
    """Read and check the table, and account for every row and column."""
    input:
        work("frames.parquet") if SETTINGS.uses_logs else lambda wildcards: RUN.table.as_posix(),
        widen_targets,
    output:
        work("rows.parquet"),
        tables("dataset", "columns", "left_out", "missing_cells"),
    log:
        log_of("load"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=lambda wildcards: job("load", table=RUN.table_settings, source=RUN.source),
    script:
        "../scripts/load.py"


rule split:
    """Split once into test rows and training folds. Every later step reads this split."""
    input:
        work("rows.parquet"),
    output:
        tables("split"),
    log:
        log_of("split"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("split", "folds", "seed", "test_share"),
    script:
        "../scripts/split.py"


rule zscore:
    """Means and deviations of the training rows, with their balance and correlations."""
    input:
        ROWS,
    output:
        tables("zscore", "class_balance", "distributions", "categories", "correlations"),
    log:
        log_of("zscore"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("zscore"),
    script:
        "../scripts/zscore.py"


rule checks:
    """Look for faults that would make the scores misleading."""
    input:
        ROWS,
        tables("dataset", "zscore", "categories", "correlations", "models"),
    output:
        tables("checks"),
    log:
        log_of("checks"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("checks"),
    script:
        "../scripts/checks.py"
