# From the table, or the frames of the drive logs, to split and z-scored rows.


rule load:
    """Read and check the table, and account for every row and column."""
    input:
        lambda wildcards: of_logs("frames", "excursions") or RUN.table.as_posix(),
    output:
        work("rows.parquet"),
        tables("dataset", "columns", "left_out", "missing_cells"),
    params:
        job=step("load", *TableSettings.model_fields, "vehicle_width", more=source),
    script:
        STEP


rule split:
    """Split once into test rows and training folds. Every later step reads this split."""
    input:
        work("rows.parquet"),
        of_logs("frames", "vehicles"),
    output:
        tables("split"),
        of_logs("vehicle_split"),
    params:
        job=step("split", "folds", "seed", "test_share"),
    script:
        STEP


rule zscore:
    """Means and deviations of the training rows, with their balance and correlations."""
    input:
        ROWS,
    output:
        tables("zscore", "class_balance", "distributions", "categories", "correlations"),
    params:
        job=step("zscore"),
    script:
        STEP


rule checks:
    """Look for faults that would make the scores misleading."""
    input:
        ROWS,
        tables("dataset", "zscore", "categories", "correlations", "models"),
    output:
        tables("checks"),
    params:
        job=step("checks"),
    script:
        STEP
