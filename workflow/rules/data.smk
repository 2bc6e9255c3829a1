# Split the rows once, and z-score them.


rule assign_rows:
    """Split once into test rows and training folds. Every later step reads this split."""
    input:
        rows=work("rows"),
        frames=SPLIT_FRAMES,
    output:
        split=tables("split"),
    log:
        log_file("assign_rows"),
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("data.assign_rows", settings=["folds", "seed", "test_share"]),
    run:
        call(locals())


rule split:
    """The split as a figure."""
    input:
        tables=tables("split"),
        context=tables("dataset"),
    output:
        figures=figures_of("split"),
    log:
        log_file("split"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=drawing_step("draw", draws="split"),
    run:
        call(locals())


rule zscore:
    """Means and deviations of the training rows, with their balance and correlations."""
    input:
        rows=ROWS,
        about=tables("dataset"),
    output:
        tables=tables("zscore", "class_balance", "distributions", "categories", "correlations"),
        figures=figures_of("zscore"),
    log:
        log_file("zscore"),
    priority: 3
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=drawing_step("data.zscore", draws="zscore"),
    run:
        call(locals())


rule checks:
    """Look for faults that would make the scores misleading."""
    input:
        rows=ROWS,
        tables=tables("dataset", "zscore", "categories", "correlations", "models"),
    output:
        tables=tables("checks"),
    log:
        log_file("checks"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("data.checks"),
    run:
        call(locals())
