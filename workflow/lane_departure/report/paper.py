"""The outline of the report on the paper: its sections, each with its figures and claims."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from lane_departure.report.evidence import components, error_counts, top_shares
from lane_departure.report.page import NOTHING, Block, Page, measured, number, span, with_interval
from lane_departure.report.provenance import opening, provenance

_FIGURES = {
    3: ("fig3_mutual_information", "fig7_tree_importance"),
    4: ("fig4_roc",),
    5: ("fig5_learning_curve",),
    6: ("fig6_confusion_matrix",),
    7: ("fig8_threshold",),
}
_SIGNS = {"equals": "", "at_least": "≥\u00a0", "at_most": "≤\u00a0"}


def paper_report(page: Page) -> Iterator[Block]:
    words, data = page.words, page.record("dataset")
    yield from opening(page, "paper.title")
    another_table = not data.synthetic and data.rows != data.paper_rows
    yield page.notice(
        words("paper.notice"),
        words("paper.other_table", rows=data.rows, expected=data.paper_rows)
        if another_table
        else "",
    )
    yield page.heading("heading.findings")
    yield page.bullets(_verdicts(page))
    yield page.paragraph(words("paper.columns"))
    for section in sorted({row.section for row in page.records("claims")}):
        yield page.heading(f"paper.section.{section}")
        yield from _evidence(page, section)
        yield _claims(page, section)
    yield page.heading("paper.heading.choices")
    names = page.tables["zscore"]["feature"]
    renamed = [
        f"f{place} = {name}"
        for place, name in enumerate(names, start=1)
        if f"f{place}" not in name.split()
    ]
    yield page.paragraph(
        words("paper.choices", **data._asdict()),
        words("paper.leaks") if data.grouping != "rows" else "",
        words("paper.svm_sample", rows=data.svm_rows)
        if data.svm_rows < data.rows - data.test_rows
        else "",
        words("paper.renamed", names=words.series(renamed)) if renamed else "",
        words("paper.categories") if data.categories else "",
        words("paper.filled", count=data.filled_cells) if data.filled_cells else "",
    )
    yield page.table(
        words("paper.table.appendix"),
        "appendix",
        page.columns("quantity", "value"),
        _printed(page),
        text_columns=2,
    )
    yield from provenance(page)


def _verdicts(page: Page) -> Iterator[str]:
    words, claims = page.words, page.tables["claims"]
    for verdict in words.under("paper.verdict"):
        if of_verdict := page.records("claims", verdict=verdict):
            named = words("list.semicolon").join(_statement(page, claim) for claim in of_verdict)
            yield words.sentences(
                words(
                    "paper.count",
                    verdict=words(f"paper.verdict.{verdict}"),
                    count=len(of_verdict),
                    total=len(claims),
                ),
                words(f"paper.meaning.{verdict}"),
                words("paper.namely", claims=named) if verdict in ("differs", "artefact") else "",
            )


def _statement(page: Page, claim: Any) -> str:
    return str(getattr(claim, f"statement_{page.words.language}"))


def _claims(page: Page, section: int) -> Block:
    def published(claim: Any) -> str:
        if pd.isna(claim.published_up_to):
            return number(claim.published, claim.digits)
        return span(claim.published, claim.published_up_to, claim.digits)

    return page.table(
        page.words("paper.table.claims", section=section),
        "claims",
        page.columns("claim", "verdict", "published", "criterion", "paper_method", "sound_method"),
        (
            (
                _statement(page, claim),
                page.words(f"paper.verdict.{claim.verdict}"),
                published(claim),
                NOTHING
                if pd.isna(claim.criterion)
                else _SIGNS[claim.relation] + measured(claim.criterion),
                with_interval(claim.paper_method, claim.paper_low, claim.paper_high, gap="\n"),
                with_interval(claim.sound_method, claim.low, claim.high, gap="\n"),
            )
            for claim in page.records("claims", section=section)
        ),
        text_columns=2,
    )


def _evidence(page: Page, section: int) -> Iterator[Block]:
    if section == 2:
        yield from components(page)
        return
    words, last = page.words, page.records("learning_curve", part="validation")[-1]
    areas = words.series(
        words("text.loading", feature=words.prose(row.model), value=number(row.value))
        for row in page.records("metrics", part="test", metric="auc")
    )
    threshold = number(page.record("thresholds", model="logistic").threshold, 2)
    sentences = {
        1: [words("paper.fault.own_mean")],
        3: [
            top_shares(page, "mutual_information"),
            words("paper.fault.formula"),
            top_shares(page, "tree_importance"),
        ],
        4: [words("paper.areas", models=areas)],
        5: [words("paper.learning", rows=last.size, value=number(last.value))],
        6: [error_counts(page, "tree", "all"), words("paper.fault.training_rows")],
        7: [
            words("paper.peak", threshold=threshold, f1=page.score("logistic", "f1")),
            words("paper.fault.test_threshold"),
            words("paper.grid"),
        ],
        8: [words("paper.costs")],
        9: [words("paper.subsets")],
    }
    yield page.paragraph(*sentences[section])
    yield from map(page.figure, _FIGURES.get(section, ()))


def _printed(page: Page) -> Iterator[tuple[str, str]]:
    """The appendix's output, a row for each kind of number."""
    rows = page.records("appendix")
    kinds = {
        "logistic": "logistic_",
        "tree": "tree_a",
        "pca": "pc",
        "information": "information_",
        "importance": "tree_f",
        "f1": "f1_",
    }
    for kind, prefix in kinds.items():
        values = [row.value for row in rows if row.quantity.startswith(prefix)]
        yield (
            page.words(f"paper.printed.{kind}"),
            ", ".join(f"{v:.1%}" if kind == "pca" else f"{v:.3f}" for v in values),
        )
