"""What the report says about drive logs: warnings, forecasts, and what became of the logs."""

from collections.abc import Iterator
from typing import Any

from lane_departure.report.page import NOTHING, Block, Page, number, with_interval
from lane_departure.warning.names import (
    PERSISTENCE,
    TLC,
    TLC_KALMAN,
    predictor_name,
)


def findings(page: Page) -> list[str]:
    words = page.words
    return [
        words.sentences(_best_warning(page), _few_departures(page)),
        _against_baseline(page),
        _best_forecast(page),
        words.sentences(_logs_in_brief(page), words("drives.finding.limits")),
    ]


def sections(page: Page) -> Iterator[Block]:
    words, best = page.words, _chosen(page, "warnings")
    horizon = page.record("log_summary").horizon
    yield page.heading("drives.heading.warnings")
    yield page.paragraph(
        words("drives.text.timely", lead=best.min_lead, horizon=horizon, grace=2 * horizon),
        words("drives.text.operating_point", target=best.target),
        words(f"drives.text.intervals.{best.unit}"),
        _out_of_reach(page),
    )
    yield page.figure("warning_tradeoff")
    yield _warnings_table(page, "test")
    yield page.paragraph(words("drives.text.baselines"))
    yield page.figure("lead_times")
    yield page.figure("warning_timelines")

    yield page.heading("drives.heading.forecast")
    yield page.paragraph(
        words("drives.text.forecast", frames=_chosen(page, "forecast").frames, horizon=horizon)
    )
    yield page.figure("forecast")
    yield page.table(
        words("drives.table.forecast"),
        "forecast",
        page.columns("model", *_columns("rmse", "mae", "rmse_ratio")),
        (
            (
                predictor_name(row.model, words),
                _value(row, "rmse", 3),
                _value(row, "mae", 3),
                NOTHING if row.model == PERSISTENCE else _value(row, "ratio", 2),
            )
            for row in page.records("forecast", part="test")
        ),
    )


def appendix(page: Page) -> Iterator[Block]:
    words, logs = page.words, page.record("log_summary")
    yield page.heading("drives.heading.logs", level=2)
    yield page.paragraph(
        _logs_in_brief(page),
        words("drives.text.sanity", rate=1 / logs.update_interval, speed=3.6 * logs.speed),
        words("drives.text.crossings", width=logs.vehicle_width),
    )
    yield page.table(
        words("drives.table.log_rows", rows=page.tables["log_rows"]["rows"].sum()),
        "log_rows",
        page.columns(*_columns("fate"), "rows", "share"),
        (
            (words(f"drives.fate.{row.fate}"), f"{row.rows:,}", f"{row.share:.1%}")
            for row in page.records("log_rows")
            if row.rows
        ),
    )
    columns = page.records("log_columns")
    yield page.table(
        words("drives.table.log_columns"),
        "log_columns",
        page.columns(*_columns("quantity"), "column", *_columns("files")),
        ((r.quantity, r.column, f"{r.files:,}") for r in columns if r.quantity != "ignored"),
        text_columns=2,
    )
    if ignored := [row.column for row in columns if row.quantity == "ignored"]:
        yield page.paragraph(words("drives.text.ignored", columns=words.series(ignored)))

    yield page.heading("drives.heading.alarms", level=2)
    yield _warnings_table(page, "validation")
    yield page.table(
        words("drives.table.logic"),
        "warnings",
        page.columns("model", *_columns("variant", "threshold", "smoothing", "release")),
        (
            (
                predictor_name(row.model, words),
                row.variant.removeprefix("tlc_slope_") if row.model == TLC else NOTHING,
                number(row.threshold),
                f"{row.smoothing:g}",
                f"{row.release:.0%}",
            )
            for row in page.records("warnings", part="validation")
        ),
        text_columns=2,
    )


def _chosen(page: Page, table: str) -> Any:
    """The test row of the model that validation chose."""
    return page.record(table, part="test", chosen=1)


def _best_warning(page: Page) -> str:
    words, best = page.words, _chosen(page, "warnings")
    return words(
        "drives.finding.warnings",
        model=predictor_name(best.model, words),
        tested=words(f"drives.unit.{best.unit}", count=best.vehicles),
        departures=best.departures,
        lead=best.min_lead,
        timely=_share(best, "timely"),
        rate=_value(best, "false_alarms_per_hour", 0),
        hours=best.hours,
    )


def _few_departures(page: Page) -> str:
    return page.words("drives.finding.few") if page.answers("departures") else ""


def _against_baseline(page: Page) -> str:
    words, best = page.words, _chosen(page, "warnings")
    baseline = page.record("warnings", part="test", model=TLC)
    verdict = page.answers("false_alarms").get(best.model)
    return words.sentences(
        words(
            "drives.finding.baseline",
            timely=_share(baseline, "timely"),
            rate=_value(baseline, "false_alarms_per_hour", 0),
        ),
        words(f"drives.finding.{verdict}", ratio=_value(best, "ratio", 2)) if verdict else "",
        words("drives.finding.unequal") if page.answers("timeliness") else "",
        _against_filtered(page),
    )


def _against_filtered(page: Page) -> str:
    filtered = page.record("warnings", part="test", model=TLC_KALMAN)
    return page.words(
        "drives.finding.filtered",
        timely=f"{filtered.timely:.0%}",
        rate=_value(filtered, "false_alarms_per_hour", 0),
    )


def _out_of_reach(page: Page) -> str:
    short = [predictor_name(model, page.words) for model in page.answers("target")]
    return page.words("drives.text.out_of_reach", models=page.words.series(short)) if short else ""


def _best_forecast(page: Page) -> str:
    words, best = page.words, _chosen(page, "forecast")
    values = {"horizon": page.record("log_summary").horizon, "rmse": _value(best, "rmse", 3)}
    if best.model == PERSISTENCE:
        return words("drives.finding.no_forecast", **values)
    return words(
        "drives.finding.forecast",
        model=predictor_name(best.model, words),
        ratio=_value(best, "ratio", 2),
        **values,
    )


def _logs_in_brief(page: Page) -> str:
    words, logs, crossings = page.words, page.record("log_summary"), page.tables["crossings"]
    files = {row.quantity: row.files for row in page.records("log_columns")}
    return words.sentences(
        words(
            "drives.finding.logs",
            drives=logs.drives,
            hours=logs.hours,
            share=page.record("log_rows", fate="used").share,
            crossings=len(crossings),
            signalled=crossings["signalled"].sum(),
            departures=crossings["departure"].sum(),
        ),
        words("drives.finding.no_signal") if files.get("turn_signal", 0) < files["time"] else "",
        words("drives.finding.by_drive") if _chosen(page, "warnings").unit == "drive" else "",
    )


def _warnings_table(page: Page, part: str) -> Block:
    words, rows = page.words, page.records("warnings", part=part)
    return page.table(
        words(
            "drives.table.warnings",
            part=words(f"part.{part}"),
            departures=rows[0].departures,
            hours=rows[0].hours,
        ),
        "warnings",
        page.columns("model", *_columns("timely", "rate", "ratio", "lead", "alarm_share")),
        (
            (
                predictor_name(row.model, words),
                _share(row, "timely", gap="\n"),
                _value(row, "false_alarms_per_hour", 0, gap="\n"),
                NOTHING if row.model == TLC else _value(row, "ratio", 2, gap="\n"),
                _value(row, "lead", 2, gap="\n"),
                f"{row.alarm_share:.1%}",
            )
            for row in rows
        ),
    )


def _columns(*keys: str) -> list[str]:
    return [f"drives.column.{key}" for key in keys]


def _estimate(row: Any, name: str) -> list[float]:
    return [getattr(row, f"{name}{end}") for end in ("", "_low", "_high")]


def _value(row: Any, name: str, digits: int, gap: str = " ") -> str:
    value, low, high = _estimate(row, name)
    # On a large fleet, a rate of 0.4 an hour must not be rounded to none.
    digits = 2 if digits == 0 and 0 < value < 10 else digits
    return with_interval(value, low, high, digits, gap).replace("inf", "∞")


def _share(row: Any, name: str, gap: str = " ") -> str:
    value, low, high = _estimate(row, name)
    return f"{value:.0%}{gap}[{low:.0%},\u00a0{high:.0%}]"
