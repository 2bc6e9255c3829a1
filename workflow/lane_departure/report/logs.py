"""What the report says about the logs themselves, and about the forecasts."""

from collections.abc import Iterator

from lane_departure.report.logs_in_brief import set_aside
from lane_departure.report.page import NOTHING, Block, Page, estimate, number, with_interval
from lane_departure.warning.system_names import PERSISTENCE, predictor_name


def logs_in_brief(page: Page) -> str:
    logs = page.record("log_summary")
    crossings = page.tables["crossings"]
    return page.words(
        "drives.finding.logs",
        drives=logs.drives,
        hours=logs.hours,
        crossings=len(crossings),
        intended=len(crossings) - crossings["departure"].sum(),
        departures=crossings["departure"].sum(),
    )


def forecast(page: Page) -> Iterator[Block]:
    words = page.words
    best = page.record("forecast", part="test", chosen=1)
    horizon = page.record("log_summary").horizon
    yield page.heading("drives.heading.forecast")
    yield page.paragraph(
        words(
            "drives.finding.no_forecast"
            if best.model == PERSISTENCE
            else "drives.finding.forecast",
            model=predictor_name(best.model, words),
            horizon=horizon,
            rmse=number(best.rmse),
            ratio=number(best.ratio, 2),
        ),
        words("drives.text.forecast", frames=best.frames, horizon=horizon),
    )
    yield page.figure("forecast")
    yield page.table(
        words("drives.table.forecast"),
        "forecast",
        page.columns("model", *(f"drives.column.{key}" for key in ("rmse", "mae", "rmse_ratio"))),
        (
            (
                predictor_name(row.model, words),
                *(with_interval(*estimate(row, name), 3) for name in ("rmse", "mae")),
                NOTHING if row.model == PERSISTENCE else with_interval(*estimate(row, "ratio"), 2),
            )
            for row in page.records("forecast", part="test")
        ),
    )


def _quantity(page: Page, key: str) -> str:
    kind, _, system = key.partition(":")
    return page.words(f"drives.quantity.{kind}", name=predictor_name(system, page.words))


def appendix(page: Page) -> Iterator[Block]:
    words = page.words
    logs = page.record("log_summary")
    columns = page.records("log_columns")
    yield page.heading("drives.heading.logs")
    yield page.paragraph(
        words("drives.text.sanity", rate=1 / logs.update_interval, speed=3.6 * logs.speed),
        words("drives.text.crossings", width=logs.vehicle_width),
        *set_aside(page.tables, words),
    )
    yield page.table(
        words("drives.table.excursions"),
        "excursions",
        page.columns("drives.column.fate", "drives.column.excursions"),
        (
            (words(f"drives.reason.{reason}"), f"{count:,}")
            for reason, count in page.tables["excursions"]["reason"].value_counts().items()
        ),
    )
    yield page.table(
        words("drives.table.log_rows", rows=page.tables["log_rows"]["rows"].sum()),
        "log_rows",
        page.columns("drives.column.fate", "rows", "share"),
        (
            (words(f"drives.fate.{row.fate}"), f"{row.rows:,}", f"{row.share:.1%}")
            for row in page.records("log_rows")
            if row.rows
        ),
    )
    yield page.table(
        words("drives.table.log_columns"),
        "log_columns",
        page.columns("drives.column.quantity", "column", "drives.column.files"),
        (
            (_quantity(page, r.quantity), r.column, f"{r.files:,}")
            for r in columns
            if r.quantity != "ignored"
        ),
        text_columns=2,
    )
    if ignored := [row.column for row in columns if row.quantity == "ignored"]:
        yield page.paragraph(words("drives.text.ignored", columns=words.series(ignored)))
