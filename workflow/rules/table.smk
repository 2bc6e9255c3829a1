# A labelled table.

# What the shared rules get from a run on a table. logs.smk gives the same names.
SPLIT_FRAMES = []
FURTHER_FRAMES = []
FOLD_MODELS = []
WARNINGS = []
PAGES = []
COVERAGE = []
UNAVAILABLE = dict.fromkeys(TARGETS_OF_LOGS, "error.needs_logs")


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
        job=step("data.load", settings=TABLE_SETTINGS, per_job=table_checksum),
    run:
        call(locals())
