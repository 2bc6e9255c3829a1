"""The tables that the reports read, which their rules must name as inputs."""

from lane_departure.figures.catalogue import PAPER_FIGURES, FigureEntry

# A report reads these besides the tables of its figures.
_TABLES_OF_ANY_RUN = (
    "dataset",
    "columns",
    "left_out",
    "missing_cells",
    "checks",
    "comparisons",
    "tuning",
    "findings",
    "equation",
    "kind_metrics",
)
_TABLES_OF_LOGS = (
    "log_summary",
    "log_rows",
    "log_columns",
    "log_drives",
    "reviewed",
    "crossings",
    "excursions",
    "warning_comparisons",
    "warning_folds",
    "standard_coverage",
    "drift_test",
)
_TABLES_OF_PAPER = ("dataset", "claims", "appendix", "split", "zscore", "predictions")


def report_tables(figures: list[FigureEntry]) -> list[str]:
    """Return the names of the tables that the main report reads, in a run that draws `figures`."""
    names = set(_TABLES_OF_ANY_RUN)
    for figure in figures:
        names.update(figure.sources)
    is_run_on_logs = "log_summary" in names
    if is_run_on_logs:
        names.update(_TABLES_OF_LOGS)
    return sorted(names)


def paper_tables() -> list[str]:
    """Return the names of the tables that the report on the paper reads."""
    names = set(_TABLES_OF_PAPER)
    for figure in PAPER_FIGURES:
        names.update(figure.tables)
    return sorted(names)
