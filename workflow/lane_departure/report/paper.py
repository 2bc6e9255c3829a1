"""The outline of the report on the paper: the verdicts, then its eight figures."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from lane_departure.report.evidence import components, top_shares, tree_errors
from lane_departure.report.page import Block, Page, measured, number, with_interval
from lane_departure.report.provenance import opening, provenance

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
    yield from _verdicts(page)
    yield page.heading("paper.heading.choices")
    names = page.tables["zscore"]["feature"]
    renamed = [
        f"f{place} = {name}" for place, name in enumerate(names, start=1) if name != f"f{place}"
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
    yield page.heading("paper.heading.figures")
    yield from _figures(page)
    yield page.table(
        words("paper.table.appendix"),
        "appendix",
        page.columns("quantity", "value"),
        _printed(page),
        text_columns=2,
    )
    yield from provenance(page)


def _verdicts(page: Page) -> Iterator[Block]:
    words, claims = page.words, page.records("claims")

    def statement(claim: Any) -> str:
        return str(getattr(claim, f"statement_{words.language}"))

    counts = Counter(claim.verdict for claim in claims)
    conflicts = dict.fromkeys(claim.conflict for claim in claims if claim.verdict == "contradicts")
    faults = dict.fromkeys(claim.fault for claim in claims if claim.verdict == "artefact")
    yield page.heading("heading.findings")
    yield page.bullets(
        words.sentences(
            words(
                "paper.count",
                verdict=words(f"paper.verdict.{verdict}"),
                count=count,
                total=len(claims),
            ),
            words(f"paper.meaning.{verdict}"),
            *(words(f"paper.conflict.{rule}") for rule in conflicts if verdict == "contradicts"),
            *(words(f"paper.fault.{fault}") for fault in faults if verdict == "artefact"),
        )
        for verdict, count in counts.most_common()
    )
    yield page.table(
        words("paper.table.claims"),
        "claims",
        page.columns("claim", "verdict", "section", "published", "paper_method", "sound_method"),
        (
            (
                statement(claim),
                words(f"paper.verdict.{claim.verdict}"),
                claim.section,
                _SIGNS[claim.relation]
                + (number if claim.relation == "equals" else measured)(claim.published),
                with_interval(claim.paper_method, claim.paper_low, claim.paper_high, gap="\n"),
                with_interval(claim.sound_method, claim.low, claim.high, gap="\n"),
            )
            for claim in claims
        ),
        text_columns=2,
        limit=len(claims),
    )


def _figures(page: Page) -> Iterator[Block]:
    words = page.words
    yield from components(page)
    yield page.paragraph(top_shares(page, "mutual_information"), words("paper.fault.formula"))
    yield page.figure("fig3_mutual_information")
    areas = page.records("metrics", part="test", metric="auc")
    listed = (
        words("text.loading", feature=words.prose(row.model), value=number(row.value))
        for row in areas
    )
    yield page.paragraph(
        words("paper.areas", models=words.series(listed)), words("paper.fault.own_mean")
    )
    yield page.figure("fig4_roc")
    last = page.records("learning_curve", part="validation")[-1]
    yield page.paragraph(words("paper.learning", rows=last.size, value=number(last.value)))
    yield page.figure("fig5_learning_curve")
    yield from tree_errors(page, "all")
    threshold = page.record("thresholds", model="logistic").threshold
    yield page.paragraph(
        words("paper.peak", threshold=number(threshold, 2), f1=page.score("logistic", "f1")),
        words("paper.fault.test_threshold"),
    )
    yield page.figure("fig8_threshold")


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
