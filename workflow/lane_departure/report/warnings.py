"""What the report and the terminal say about warnings."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from lane_departure.core.wording.catalogue import Words
from lane_departure.logs.settings import Standard
from lane_departure.report.logs import logs_in_brief
from lane_departure.report.page import NOTHING, Block, Page, estimate, number, share, with_interval
from lane_departure.warning.names import predictor_name
from lane_departure.warning.rules import TLC


def findings(page: Page) -> list[str]:
    """One system: whether it met the target, how often it sounds, how it stands to others."""
    words, best = page.words, _chosen(page)
    name = predictor_name(best.model, words)
    return [
        words.sentences(
            words(f"drives.finding.recommended.{best.kind}", model=name),
            words(
                "drives.finding.timely",
                tested=words(f"drives.unit.{best.unit}", count=best.vehicles),
                count=best.departures - best.late - best.missed,
                departures=best.departures,
                lead=best.min_lead,
                timely=best.timely,
            ),
            words(
                f"drives.finding.target.{page.answers('target')[best.model]}", target=best.target
            ),
            words(
                "drives.finding.false",
                hourly=_rate(best.false_alarms_per_hour),
                by_distance=_rate(best.false_alarms_per_100km),
            ),
        ),
        words.sentences(
            _formula(page, best) if best.kind == "rule" else "",
            words(
                "drives.finding.sounds",
                hourly=_rate(best.alarms_per_hour),
                by_distance=_rate(best.alarms_per_100km),
                departures=_rate(best.departures_per_100km),
                duty=best.duty_share,
            ),
        ),
        words.sentences(*_standing(page)),
    ]


def limits(page: Page) -> list[str]:
    words, best = page.words, _chosen(page)
    files = {row.quantity: row.files for row in page.records("log_columns")}
    unsignalled = "turn_signal" not in files or files["turn_signal"] < files.get("left", 0)
    return [
        *(words(f"drives.finding.{answer}") for answer in page.answers("evidence").values()),
        words("drives.finding.limits", hours=best.hours, unverifiable=best.unverifiable),
        *(
            [words("drives.finding.no_signal")]
            if unsignalled and "lane_changes" not in page.settings
            else []
        ),
        *([words("drives.finding.by_drive")] if best.unit == "drive" else []),
    ]


def headline_table(page: Page) -> Block:
    rows = [
        r
        for r in page.records("warnings", part="test")
        if r.best_of_kind or r.kind == "logged" or r.model == TLC
    ]
    return _warnings_table(page, sorted(rows, key=lambda row: -row.chosen), "headline")


def sections(page: Page) -> Iterator[Block]:
    words, best = page.words, _chosen(page)
    horizon, rows = page.record("log_summary").horizon, page.records("warnings", part="test")
    unreached = words.series(predictor_name(model, words) for model in page.answers("reach"))
    yield page.heading("drives.heading.warnings")
    yield page.paragraph(logs_in_brief(page))
    yield page.paragraph(
        words("drives.text.timely", lead=best.min_lead, horizon=horizon, grace=2 * horizon),
        words("drives.text.operating_point", target=best.target),
        words(f"drives.text.intervals.{best.unit}"),
        words("drives.text.out_of_reach", models=unreached) if unreached else "",
    )
    yield page.paragraph(words("drives.text.systems"))
    yield _warnings_table(page, rows, "warnings")
    counts = ("late", "missed", "false_alarms", "excused", "unverifiable", "alarms")
    yield page.table(
        words("drives.table.counts", departures=best.departures),
        "warnings",
        _titles(page, "system", *counts, "alarms_per_hour", "alarms_per_100km"),
        (
            (
                predictor_name(row.model, words),
                *(f"{getattr(row, name):,}" for name in counts),
                *map(_rate, (row.alarms_per_hour, row.alarms_per_100km)),
            )
            for row in rows
        ),
    )
    yield page.paragraph(words("drives.text.comparisons"))
    yield page.table(
        words("drives.table.comparisons"),
        "warning_comparisons",
        _titles(page, "system", "against", "verdict", "share", "ratio"),
        (
            (
                *(predictor_name(name, words) for name in (row.model, row.against)),
                words(f"drives.verdict.{row.verdict}"),
                share(row.share),
                with_interval(row.ratio, row.low, row.high, 2),
            )
            for row in page.records("warning_comparisons", part="test")
        ),
        text_columns=3,
    )
    yield page.heading("drives.heading.events")
    yield page.paragraph(words("drives.text.events"))
    yield page.link(words("drives.events.title"), "events.html")
    yield from map(page.figure, ("warning_breakdown", "warning_timelines", "lead_times"))
    yield page.paragraph(words("drives.text.lead_demand", target=best.target))
    yield page.figure("lead_demand")
    yield from _standard(page)


def appendix(page: Page) -> Iterator[Block]:
    words, rows = page.words, page.records("warnings", part="validation")
    yield page.heading("drives.heading.alarms", level=2)
    yield _warnings_table(page, rows, "warnings")
    yield page.table(
        words("drives.table.logic"),
        "warnings",
        _titles(page, "system", "watches", "constant", "on_at", "off_at", "smoothing"),
        (
            (
                predictor_name(row.model, words),
                words.under("drives.watches").get(row.model, words("drives.watches.model")),
                number(row.constant, 2),
                *map(number, (row.on_at, row.off_at)),
                number(row.smoothing, 1),
            )
            for row in rows
            if row.kind != "logged"
        ),
        text_columns=2,
    )


def standard_in_brief(
    table: pd.DataFrame, trained: bool, standard: Standard, words: Words
) -> list[str]:
    """For the terminal."""
    scoped = table[table["in_scope"] == 1]
    passed = (
        scoped.groupby("model")["passed"]
        .agg(["sum", "size"])
        .reindex(table["model"].unique(), fill_value=0)
    )
    counts = [
        f"{predictor_name(str(name), words)} {good}/{total}"
        for name, good, total in passed.itertuples()
    ]
    if len(passed) > 1 and len(passed.drop_duplicates()) == 1:
        counts = [f"{words('drives.run.every_system')} {'/'.join(map(str, passed.iloc[0]))}"]
    return [
        words.sentences(
            words(
                "drives.run.standard",
                margin=number(standard.margin, 2),
                counts=words.series(counts, 20) or NOTHING,
            ),
            words("drives.text.no_approval"),
        ),
        *([] if trained else [words("drives.run.logged_only")]),
    ]


def replay_in_brief(warnings: pd.DataFrame, words: Words) -> list[str]:
    """For the terminal."""
    rows: list[Any] = list(warnings.itertuples())
    return [
        words(
            "drives.run.replay",
            model=predictor_name(row.model, words),
            count=row.departures - row.late - row.missed,
            departures=row.departures,
            false_alarms=row.false_alarms,
            kilometres=row.kilometres,
        )
        for row in rows
    ]


def _standard(page: Page) -> Iterator[Block]:
    words, standard = page.words, Standard(**page.settings["standard"])
    scoped, drifts = page.tables["standard"].query("in_scope == 1"), page.tables["drift_test"]

    def counts(table: pd.DataFrame, model: str) -> tuple[str, str]:
        own = table[table["model"] == model]
        passed = f"{own['passed'].sum():.0f} / {len(own)}" if len(own) else NOTHING
        return passed, number(own["margin_at_onset"].min(), 2)

    (slow, fast), (gentle, steep) = standard.speeds, standard.drifts
    scope = {"slow": slow, "fast": fast, "gentle": gentle, "steep": steep}
    models = list(dict.fromkeys(page.tables["warnings"]["model"]))
    yield page.heading("drives.heading.standard")
    yield page.paragraph(
        words("drives.text.standard", margin=number(standard.margin, 2), **scope),
        words("drives.text.regulation") if standard == Standard() else "",
    )
    yield page.notice(words("drives.text.no_approval"))
    yield page.figure("standard")
    for source, table in (("standard", scoped), ("drift_test", drifts)):
        yield page.table(
            words(f"drives.table.{source}"),
            source,
            _titles(page, "system", "passed", "least_margin"),
            (
                (predictor_name(m, words), *counts(table, m))
                for m in models
                if source == "standard" or m in set(table["model"])
            ),
        )


def _chosen(page: Page) -> Any:
    return page.record("warnings", part="test", chosen=1)


def _formula(page: Page, rule: Any) -> str:
    words, unit = page.words, "s" if rule.model.startswith(TLC) else "m"
    return words.sentences(
        words(f"drives.formula.{rule.model}", constant=rule.constant, on=number(rule.on_at, 2)),
        words("drives.formula.smoothing", seconds=rule.smoothing) if rule.smoothing else "",
        words("drives.formula.release", off=number(rule.off_at, 2), unit=unit)
        if rule.release < 1
        else "",
    )


def _standing(page: Page) -> Iterator[str]:
    """Against the classic warning, the best of the other kind, and the car's own."""
    words, best = page.words, _chosen(page)
    rows = page.records("warnings", part="test")
    model, rule = (
        next(r.model for r in rows if r.best_of_kind and r.kind == k) for k in ("model", "rule")
    )
    pairs = [
        (best.model, TLC),
        (model, rule),
        *((best.model, r.model) for r in rows if r.kind == "logged"),
    ]
    for one, other in dict.fromkeys(pairs):
        for row in page.records("warning_comparisons", part="test", model=one, against=other):
            own = page.record("warnings", part="test", model=other)
            role = (
                "logged"
                if own.kind == "logged"
                else "rule"
                if other == rule != best.model
                else "plain"
            )
            names = {
                "model": words(
                    f"drives.role.{'plain' if one == best.model else 'model'}",
                    name=predictor_name(one, words),
                ),
                "other": words(f"drives.role.{role}", name=predictor_name(other, words)),
            }
            if own.kind == "logged":
                yield words(
                    "drives.finding.logged",
                    timely=share(own.timely),
                    hourly=_rate(own.false_alarms_per_hour),
                    **names,
                )
            yield words(f"drives.finding.{row.verdict}", ratio=number(row.ratio, 2), **names)


def _warnings_table(page: Page, rows: list[Any], caption: str) -> Block:
    words, first = page.words, rows[0]
    sizes = {"departures": first.departures, "hours": first.hours, "kilometres": first.kilometres}
    return page.table(
        words(f"drives.table.{caption}", part=words(f"part.{first.part}"), **sizes),
        "warnings",
        _titles(page, "system", "timely", "rate", "rate_by_distance", "to_tlc", "lead"),
        (
            (
                predictor_name(row.model, words),
                share(*estimate(row, "timely"), gap="\n"),
                *(
                    with_interval(*estimate(row, name), _digits(getattr(row, name)), "\n")
                    for name in ("false_alarms_per_hour", "false_alarms_per_100km")
                ),
                *(with_interval(*estimate(row, name), 2, "\n") for name in ("ratio", "lead")),
            )
            for row in rows
        ),
    )


def _titles(page: Page, *keys: str) -> list[str]:
    return page.columns(*(f"drives.column.{key}" for key in keys))


def _digits(rate: float) -> int:
    """On a large fleet, a rate of 0.4 an hour must not be rounded to none."""
    return 2 if 0 < rate < 1 else 1 if 0 < rate < 10 else 0


def _rate(value: float) -> str:
    return number(value, _digits(value))
