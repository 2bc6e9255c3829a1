"""The outline of the main report: findings first, then the evidence, then the detail."""

from collections.abc import Iterator

from lane_departure.report import logs, warnings
from lane_departure.report.body import body
from lane_departure.report.data_appendix import data_appendix
from lane_departure.report.findings import best_model, checks, findings
from lane_departure.report.model_appendix import model_appendix
from lane_departure.report.page import Block, Page
from lane_departure.report.provenance import opening, provenance

_HEADLINE = ("auc", "average_precision", "f1", "precision", "recall", "accuracy")


def headline(page: Page) -> list[str]:
    """The finding, and the checks that did not pass, for the terminal."""
    words, data = page.words, page.record("dataset")
    failed = dict.fromkeys(row.check for row in page.records("checks", found=True))
    names = words("list.semicolon").join(words(f"check.{check}.name") for check in failed)
    return [
        warnings.findings(page)[0] if data.from_logs else best_model(page),
        *([words("run.checks", checks=names)] if failed else []),
    ]


def main_report(page: Page) -> Iterator[Block]:
    words, from_logs = page.words, page.record("dataset").from_logs
    yield from opening(page, "report.title")
    yield page.heading("heading.findings")
    if from_logs:
        yield page.bullets(warnings.findings(page))
        yield page.bullets(warnings.limits(page))
        yield warnings.headline_table(page)
        yield page.figure("warning_tradeoff")
        yield from warnings.sections(page)
        yield from logs.forecast(page)
        yield page.heading("heading.frames")
        yield page.paragraph(words("report.frame_by_frame"))
    yield page.bullets(findings(page))
    yield page.table(
        words("table.headline"),
        "metrics",
        page.columns("model", *(f"metric.{m}" for m in _HEADLINE)),
        (
            (
                words.model(row.model),
                *(page.score(row.model, metric, gap="\n") for metric in _HEADLINE),
            )
            for row in page.records("thresholds")
        ),
    )
    yield from checks(page)
    yield from body(page)
    yield page.heading("heading.appendix", new_page=True)
    if from_logs:
        yield from logs.appendix(page)
        yield from warnings.appendix(page)
    yield from data_appendix(page)
    yield from model_appendix(page)
    yield from provenance(page)
