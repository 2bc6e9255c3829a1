"""The outline of the report on the paper: its sections, each with its figures and claims."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from lane_departure.report.evidence import (
    about_components,
    error_counts,
    top_shares,
    variance_table,
)
from lane_departure.report.page import NOTHING, Block, Page, measured, number, span, with_interval
from lane_departure.report.provenance import opening, provenance

# For each figure: the section that shows it, and how the names of its claims begin.
_FIGURES = {
    "fig1_pca_scatter": (2, ("pc1_contrast", "pc2_curv", "plane")),
    "fig2_scree": (2, ("pc1", "pc2")),
    "fig3_mutual_information": (3, ("information_f",)),
    "fig4_roc": (4, ("logistic_auc", "svm_auc", "tree_auc", "knn_auc", "leading")),
    "fig5_learning_curve": (5, ("final", "gain_after", "smallest", "loss_at")),
    "fig6_confusion_matrix": (6, ("logistic_over",)),
    "fig7_tree_importance": (6, ("tree_f",)),
    "fig8_threshold": (7, ("f1_peak", "f1_threshold", "recall_gain", "false_alarm_gain")),
}
_SIGNS = {"equals": "", "at_least": "≥\u00a0", "at_most": "≤\u00a0"}


def paper_report(page: Page) -> Iterator[Block]:
    words = page.words
    data = page.record("dataset")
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
    yield page.table(
        words("paper.table.figures"),
        "claims",
        page.columns("figure", "shows", "against_text"),
        ((name[3], words(f"paper.shows.{name}"), _agreement(page, name)) for name in _FIGURES),
        text_columns=3,
    )
    sections = sorted({row.section for row in page.records("claims")})
    for section in sections:
        yield page.heading(f"paper.section.{section}")
        yield from _evidence(page, section)
        yield page.bullets(
            _verdict(page, claim) for claim in page.records("claims", section=section)
        )
    yield page.heading("paper.heading.claims", new_page=True)
    yield page.paragraph(words("paper.columns"))
    yield from (_claims(page, section) for section in sections)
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
    words = page.words
    claims = page.tables["claims"]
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


def _of_figure(page: Page, figure: str) -> list[Any]:
    def home(claim: str) -> str | None:
        if claim.endswith("all_rows"):  # No figure shows it.
            return None
        return next(
            (name for name, (_, starts) in _FIGURES.items() if claim.startswith(starts)), None
        )

    return [row for row in page.records("claims") if home(row.claim) == figure]


def _agreement(page: Page, figure: str) -> str:
    claims = _of_figure(page, figure)
    count = sum(claim.agrees != "yes" for claim in claims)
    return page.words("paper.differ" if count else "paper.agree", count=count, total=len(claims))


def _differences(page: Page, figure: str) -> str:
    """Where this figure is not as the paper's text describes it."""
    words = page.words
    found = [
        words(
            "paper.difference",
            claim=_statement(page, c),
            asked=_asked(page, c),
            value=number(c.paper_method),
        )
        for c in _of_figure(page, figure)
        if c.agrees != "yes"
    ]
    return (
        words("paper.unlike", differences=words("list.semicolon").join(found))
        if found
        else words("paper.like")
    )


def _asked(page: Page, claim: Any) -> str:
    if pd.isna(claim.published):
        return page.words(f"paper.asks.{claim.relation}", value=measured(claim.criterion))
    low, high = (number(v, claim.digits) for v in (claim.published, claim.published_up_to))
    return page.words(
        "paper.prints" if high == NOTHING else "paper.prints_range", low=low, high=high
    )


def _verdict(page: Page, claim: Any) -> str:
    """What the paper says, what was found, and what follows."""
    words = page.words
    statement = _statement(page, claim)
    if claim.verdict == "untestable":
        return words("paper.told.untestable", claim=statement)
    outcome = (
        f"{claim.verdict}_{claim.agrees}" if claim.verdict == "needs_real_table" else claim.verdict
    )
    is_mended = claim.verdict == "artefact" and pd.notna(claim.sound_method)
    return words.sentences(
        words(
            "paper.found",
            claim=statement,
            asked=_asked(page, claim),
            value=number(claim.paper_method),
        ),
        words("paper.other_splits", low=number(claim.paper_low), high=number(claim.paper_high))
        if claim.agrees == "on_other_splits"
        else "",
        words(f"paper.told.{outcome}"),
        words(f"paper.fault.{claim.fault}") if claim.verdict == "artefact" else "",
        words("paper.mended", value=number(claim.sound_method)) if is_mended else "",
    )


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
        yield about_components(page)
        yield from _figures(page, section)
        yield variance_table(page)
        return
    words = page.words
    last = page.records("learning_curve", part="validation")[-1]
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
        ],
        4: [words("paper.areas", models=areas)],
        5: [words("paper.learning", rows=last.size, value=number(last.value))],
        6: [
            error_counts(page, "tree", "all"),
            words("paper.fault.training_rows"),
            top_shares(page, "tree_importance"),
        ],
        7: [
            words("paper.peak", threshold=threshold, f1=page.score("logistic", "f1")),
            words("paper.fault.test_threshold"),
            words("paper.grid"),
        ],
        8: [words("paper.costs")],
        9: [words("paper.subsets")],
    }
    yield page.paragraph(*sentences[section])
    yield from _figures(page, section)


def _figures(page: Page, section: int) -> Iterator[Block]:
    for name in (name for name, (own, _) in _FIGURES.items() if own == section):
        yield page.figure(name, _differences(page, name))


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
