"""The outline of the main report: findings first, then the evidence, then the detail."""

from collections.abc import Iterator

import pandas as pd

from lane_departure.core.wording.catalogue import Words
from lane_departure.inputs.sheet import name_key
from lane_departure.report import logs, warnings
from lane_departure.report.body import body
from lane_departure.report.data_appendix import data_appendix
from lane_departure.report.findings import best_model, caveats, checks, findings, headline_table
from lane_departure.report.model_appendix import model_appendix
from lane_departure.report.page import Block, Page
from lane_departure.report.provenance import opening, provenance
from lane_departure.report.teaching import teaching


def headline(page: Page) -> list[str]:
    """The finding, and the checks that did not pass, for the terminal."""
    words, data = page.words, page.record("dataset")
    failed = dict.fromkeys(row.check for row in page.records("checks", found=True))
    names = words("list.semicolon").join(words(f"check.{check}.name") for check in failed)
    return [
        warnings.findings(page)[0] if data.from_logs else best_model(page),
        *([words("run.checks", checks=names)] if failed else []),
    ]


def unused_names(columns: pd.DataFrame, names: list[str], words: Words) -> list[str]:
    known = set(map(name_key, columns["column"]))
    unknown = [name for name in names if name_key(name) not in known]
    return [words("run.unused_names", names=words.series(unknown))] if unknown else []


def main_report(page: Page, figures: list[str]) -> Iterator[Block]:
    """Those of the `figures` that no section shows come at the end of the appendix."""
    words, from_logs = page.words, page.record("dataset").from_logs
    yield from opening(page, "report.title")
    yield page.heading("heading.findings")
    if from_logs:
        yield from map(page.paragraph, warnings.findings(page))
        yield page.bullets(warnings.limits(page))
        yield warnings.headline_table(page)
        yield page.figure("warning_tradeoff")
        yield from warnings.sections(page)
        yield from logs.forecast(page)
        yield page.heading("heading.frames")
        yield page.paragraph(words("report.frame_by_frame"))
    yield from map(page.paragraph, findings(page))
    yield headline_table(page)
    yield page.figure("overview", mark="A")
    if doubts := caveats(page):
        yield page.heading("heading.caveats", level=2)
        yield page.bullets(doubts)
    yield from teaching(page)
    yield from checks(page)
    yield from body(page)
    yield page.heading("heading.appendix", new_page=True)
    if from_logs:
        yield from logs.appendix(page)
        yield from warnings.appendix(page)
    yield from data_appendix(page)
    yield from model_appendix(page)
    yield from (page.figure(name) for name in figures if name not in page.placed)
    yield from provenance(page)
