"""The outline of the main report: findings first, then the evidence, then the detail."""

from collections.abc import Iterator

import pandas as pd

from lane_departure.core.wording.words import Words
from lane_departure.inputs.sheet import name_key
from lane_departure.report import framing, logs, warnings
from lane_departure.report.body import results
from lane_departure.report.data_appendix import data_appendix
from lane_departure.report.method import method
from lane_departure.report.model_appendix import model_appendix
from lane_departure.report.opening import (
    best_model,
    caveats,
    checks,
    failed_check_names,
    findings,
    headline_table,
)
from lane_departure.report.page import Block, Page
from lane_departure.report.provenance import opening, provenance
from lane_departure.report.result_appendix import result_appendix
from lane_departure.stored.choice import chosen_model


def headline(page: Page) -> list[str]:
    """The finding, and the checks that did not pass, for the terminal."""
    words = page.words
    data = page.record("dataset")
    names = failed_check_names(page)
    return [
        warnings.findings(page)[0] if data.from_logs else best_model(page),
        *([words("run.checks", checks=names)] if names else []),
    ]


def unused_names(columns: pd.DataFrame, names: list[str], words: Words) -> list[str]:
    known = set(map(name_key, columns["column"]))
    unknown = [name for name in names if name_key(name) not in known]
    return [words("run.unused_names", names=words.series(unknown))] if unknown else []


def main_report(page: Page, figures: list[str]) -> Iterator[Block]:
    """Those of the `figures` that no section shows come at the end of the appendix."""
    from_logs = page.record("dataset").from_logs
    yield from opening(page, "report.title")
    yield page.heading("heading.abstract", numbered=False)
    yield from _about_warnings(page) if from_logs else _about_models(page)
    yield from framing.opening_sections(page)
    if from_logs:
        yield from warnings.sections(page)
        yield from logs.forecast(page)
        yield page.heading("heading.frames")
        yield page.paragraph(page.words("report.frame_by_frame"))
        yield from _about_models(page)
    yield from method(page)
    yield from results(page)
    yield from framing.closing_sections(page)
    yield page.begin_appendix()
    yield from checks(page)
    if from_logs:
        yield from logs.appendix(page)
        yield from warnings.appendix(page)
    yield from data_appendix(page)
    yield from result_appendix(page)
    yield from model_appendix(page)
    yield from (page.figure(name) for name in figures if name not in page.placed)
    yield from provenance(page)


def _about_warnings(page: Page) -> Iterator[Block]:
    yield from map(page.paragraph, warnings.findings(page))
    yield page.paragraph(page.words("article.keywords_of_logs"))
    yield page.bullets(warnings.limits(page))
    yield warnings.headline_table(page)
    yield page.figure("warning_tradeoff")


def _about_models(page: Page) -> Iterator[Block]:
    words = page.words
    is_abstract = not page.record("dataset").from_logs
    first, second = findings(page)
    yield page.paragraph(framing.what_was_done(page) if is_abstract else "", first)
    yield page.paragraph(second)
    if is_abstract:
        yield page.paragraph(
            words("article.keywords", model=words.prose(chosen_model(page.tables["models"])))
        )
    yield headline_table(page)
    yield page.figure("overview", numbered=not is_abstract)
    if doubts := caveats(page):
        yield page.heading("heading.caveats", level=2, numbered=False)
        yield page.bullets(doubts)
