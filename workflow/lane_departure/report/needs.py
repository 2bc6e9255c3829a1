"""The tables that the reports read."""

from lane_departure.drives.outputs import DRIVE_TABLES
from lane_departure.figures.catalogue import PAPER_FIGURES, figures_of_run

_WITHOUT_FIGURE = (
    "dataset",
    "columns",
    "left_out",
    "missing_cells",
    "checks",
    "comparisons",
    "tuning",
)
PAPER_TABLES = sorted(
    {"dataset", "claims", "appendix", "split", "zscore", "predictions"}
    | {name for figure in PAPER_FIGURES for name in figure.tables}
)


def report_tables(uses_logs: bool) -> list[str]:
    drawn = {name for figure in figures_of_run(uses_logs) for name in figure.tables}
    return sorted({*drawn, *_WITHOUT_FIGURE, *(DRIVE_TABLES if uses_logs else ())})
