"""What the report and the terminal say about warnings."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any

import pandas as pd

from lane_departure.core.wording.words import Words
from lane_departure.report.logs import logs_in_brief
from lane_departure.report.logs_in_brief import camera_in_brief, doubts, review_in_brief
from lane_departure.report.page import Block, Page, estimate, number, share, with_interval
from lane_departure.report.standard import standard_section
from lane_departure.warning.rules import TLC
from lane_departure.warning.system_names import SELECTED, UNTUNED, predictor_name


def findings(page: Page) -> list[str]:
    """One system: whether it met the target, how often it sounds, how it stands to others."""
    words = page.words
    best = _headline(page)
    chosen = page.record("warnings", chosen=1)
    name = predictor_name(chosen.model, words)
    folds = [row.model for row in page.records("warning_folds", chosen=1)]
    return [
        words.sentences(
            words(f"drives.finding.recommended.{chosen.kind}", model=name),
            words("drives.finding.selected", count=folds.count(chosen.model), folds=len(folds))
            if best.model == SELECTED
            else "",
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
            _false_alarms(best, words),
        ),
        words.sentences(
            _formula(page, chosen) if chosen.kind == "rule" else "",
            words(
                "drives.finding.sounds",
                hourly=_rate(best.alarms_per_hour),
                by_distance=_rate(best.alarms_per_100km),
                departures=_rate(best.departures_per_100km),
                duty=best.duty_share,
            ),
        ),
        *_standing(page),
    ]


def limits(page: Page) -> list[str]:
    words = page.words
    best = _headline(page)
    logs = page.record("log_summary")
    unsignalled = logs.drives_with_signal == 0 and "lane_changes" not in page.settings
    found = [
        *(words(f"drives.finding.{answer}") for answer in page.answers("evidence").values()),
        doubts(page.tables, words),
        words.sentences(
            words("drives.finding.limits", hours=best.hours),
            camera_in_brief(page.tables, words) or words("drives.finding.same_tracker"),
        ),
        review_in_brief(page.tables, words),
        words("drives.finding.no_signal") if unsignalled else "",
        words("drives.finding.by_drive") if best.unit == "drive" else "",
    ]
    return [sentence for sentence in found if sentence]


def headline_table(page: Page) -> Block:
    rows = [
        r
        for r in page.records("warnings", part="test")
        if r.headline or r.best_of_kind or r.kind in UNTUNED or r.model == TLC
    ]
    return _warnings_table(page, sorted(rows, key=lambda row: -row.headline), "headline")


def sections(page: Page) -> Iterator[Block]:
    words = page.words
    best = _headline(page)
    horizon = page.record("log_summary").horizon
    rows = page.records("warnings", part="test")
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
    counts = ("departures", "late", "missed", "false_alarms", "excused", "unverifiable", "alarms")
    yield page.table(
        words("drives.table.counts"),
        "warnings",
        _titles(page, "system", *counts, "alarms_per_100km"),
        (
            (
                predictor_name(row.model, words),
                *(f"{getattr(row, name):,}" for name in counts),
                _rate(row.alarms_per_100km),
            )
            for row in rows
        ),
    )
    yield page.paragraph(words("drives.text.comparisons"))
    yield page.table(
        words("drives.table.comparisons"),
        "warning_comparisons",
        _titles(page, "system", "against", "verdict", "share", "ratio", "timely_difference"),
        (
            (
                *(predictor_name(name, words) for name in (row.model, row.against)),
                words(f"drives.verdict.{row.verdict}"),
                share(row.share),
                with_interval(row.ratio, row.low, row.high, 2, "\n"),
                with_interval(*estimate(row, "timely_difference"), 2, "\n"),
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
    yield from standard_section(page)


def appendix(page: Page) -> Iterator[Block]:
    words = page.words
    rows = page.records("warnings", part="validation")
    yield page.heading("drives.heading.alarms")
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
            if row.kind not in UNTUNED
        ),
        text_columns=2,
    )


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
            unverifiable=row.unverifiable,
            kilometres=row.kilometres,
        )
        for row in rows
    ]


def _headline(page: Page) -> Any:
    return page.record("warnings", part="test", headline=1)


def _false_alarms(row: Any, words: Words) -> str:
    return words(
        "drives.finding.false",
        count=row.false_alarms,
        hourly=_rate(row.false_alarms_per_hour),
        by_distance=_rate(row.false_alarms_per_100km),
        unverifiable=row.unverifiable,
    )


def _formula(page: Page, rule: Any) -> str:
    words = page.words
    unit = "s" if rule.model.startswith(TLC) else "m"
    return words.sentences(
        words(f"drives.formula.{rule.model}", constant=rule.constant, on=number(rule.on_at, 2)),
        words("drives.formula.smoothing", seconds=rule.smoothing) if rule.smoothing else "",
        words("drives.formula.release", off=number(rule.off_at, 2), unit=unit)
        if rule.release < 1
        else "",
    )


def _standing(page: Page) -> Iterator[str]:
    """Against the classic warning and the best of the other kind; then the car's and the user's."""
    words = page.words
    best = _headline(page).model
    rows = page.records("warnings", part="test")
    model, rule = (
        next(r.model for r in rows if r.best_of_kind and r.kind == k) for k in ("model", "rule")
    )
    logged = [row for row in rows if row.kind in UNTUNED]
    roles = {model: "model", rule: "rule", best: "plain", TLC: "plain"}
    roles |= {row.model: row.kind for row in logged}

    def called(name: str) -> str:
        return words(f"drives.role.{roles[name]}", name=predictor_name(name, words))

    def compared(pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
        for one, other in dict.fromkeys(pairs):
            for row in page.records("warning_comparisons", part="test", model=one, against=other):
                yield _comparison(row, called(one), called(other), roles[one] in UNTUNED, words)

    if trained := words.sentences(*compared([(best, TLC), (model, rule)])):
        yield trained
    for row in logged:
        timely = words(
            "drives.finding.logged",
            other=called(row.model),
            count=row.departures - row.late - row.missed,
            departures=row.departures,
        )
        yield words.sentences(timely, _false_alarms(row, words), *compared([(best, row.model)]))
    if pairs := list(combinations([row.model for row in logged], 2)):
        yield words.sentences(*compared(pairs))


def _comparison(row: Any, model: str, other: str, both_logged: bool, words: Words) -> str:
    ratio = with_interval(row.ratio, row.low, row.high, 2)
    values = {"model": model, "other": other, "ratio": ratio, "share": row.share}
    values["verdict"] = words(f"drives.finding.ratio.{row.verdict}")
    values["timely"] = words(f"drives.finding.timeliness.{row.timely_verdict}")
    if both_logged:
        key = "paired" if row.paired else "unpaired"
    else:
        key = "incomparable" if pd.isna(row.ratio) else "equal"
    at_worst = words(f"drives.verdict.{row.verdict_with_unverifiable}")
    return words.sentences(
        words(f"drives.finding.compared.{key}", **values),
        words("drives.finding.if_unverifiable", verdict=at_worst)
        if row.verdict_with_unverifiable != row.verdict
        else "",
    )


def _warnings_table(page: Page, rows: list[Any], caption: str) -> Block:
    words = page.words
    first = rows[0]
    sizes = {"departures": first.departures, "hours": first.hours, "kilometres": first.kilometres}
    return page.table(
        words(f"drives.table.{caption}", part=words(f"drives.part.{first.part}"), **sizes),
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
