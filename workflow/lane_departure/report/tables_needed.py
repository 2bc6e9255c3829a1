"""The tables that the reports read."""

from lane_departure.figures.catalogue import PAPER_FIGURES, Entry

_OF_ANY_RUN = "dataset columns left_out missing_cells checks comparisons tuning findings"
_OF_ANY_RUN += " equation kind_metrics"
_OF_LOGS = (
    "log_summary log_rows log_columns log_drives reviewed crossings excursions warning_comparisons "
    "warning_folds standard_coverage drift_test"
)
_OF_PAPER = "dataset claims appendix split zscore predictions"


def report_tables(figures: list[Entry]) -> list[str]:
    """Of a run that draws these figures."""
    drawn = {name for figure in figures for name in figure.sources}
    return sorted(
        {*drawn, *_OF_ANY_RUN.split(), *(_OF_LOGS.split() if "log_summary" in drawn else ())}
    )


def paper_tables() -> list[str]:
    return sorted(
        {*_OF_PAPER.split(), *(name for figure in PAPER_FIGURES for name in figure.tables)}
    )
