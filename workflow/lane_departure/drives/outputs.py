"""The figures of drive logs, and the tables that the report reads about them."""

from lane_departure.figures.entry import Entry

DRIVE_FIGURES = (
    Entry("warning_tradeoff", "warnings", "drives.tradeoff", ("warning_tradeoff", "warnings")),
    Entry("lead_times", "warnings", "drives.lead_times", ("lead_times", "warnings")),
    Entry("warning_timelines", "warnings", "drives.timelines", ("warning_examples", "warnings")),
    Entry("forecast", "forecast", "drives.forecast", ("forecast",)),
)
DRIVE_TABLES = (
    "log_summary",
    "log_rows",
    "log_columns",
    "crossings",
    "warnings",
    "warning_examples",
    "forecast",
)
