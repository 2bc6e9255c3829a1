"""The results. On a table, their first eight figures are the paper's, in the paper's order."""

from collections.abc import Iterator

import numpy as np

from lane_departure.analysis.model_findings import NOTABLE_AUC, learning_span
from lane_departure.modelling.selection import tree_or_chosen
from lane_departure.report.equation import equation
from lane_departure.report.evidence import (
    about_components,
    error_counts,
    top_shares,
)
from lane_departure.report.opening import (
    standing,
    subset_advice,
    threshold_result,
)
from lane_departure.report.page import Block, Page, number, with_interval
from lane_departure.stored.choice import chosen_model


def results(page: Page) -> Iterator[Block]:
    words = page.words
    shown = tree_or_chosen(page.tables["models"])
    yield page.heading("heading.results")
    yield page.heading("heading.features", level=2)
    yield about_components(page)
    yield from map(page.figure, ("fig1_pca_scatter", "fig2_scree"))
    yield _information(page)
    yield page.figure("fig3_mutual_information")
    yield page.heading("heading.models", level=2)
    yield from _ranking(page)
    yield from equation(page)
    yield page.heading("heading.learning", level=2)
    yield from _learning(page)
    yield page.heading("heading.tree", level=2)
    yield page.paragraph(
        error_counts(page, shown, "test"),
        top_shares(page, "tree_importance"),
        words("text.gini_caveat"),
    )
    yield page.figure(
        "fig6_confusion_matrix", words("article.model_shown", model=words.prose(shown))
    )
    yield page.figure("fig7_tree_importance")
    yield page.heading("heading.threshold", level=2)
    yield page.paragraph(threshold_result(page), words("text.threshold_caveat"))
    yield page.figure("fig8_threshold")
    yield from _kinds(page)
    yield page.heading("heading.subsets", level=2)
    yield from _subsets(page)


def _information(page: Page) -> Block:
    best = max(page.records("mutual_information"), key=lambda row: row.share)
    by_chance = np.format_float_positional(best.chance_nats, 2, fractional=False, trim="-")
    return page.paragraph(
        top_shares(page, "mutual_information"),
        page.words("text.chance_information", nats=by_chance),
    )


def _ranking(page: Page) -> Iterator[Block]:
    words = page.words
    models = page.records("models")
    yield page.paragraph(
        standing(page),
        *(
            words("text.approximated", model=words.prose(row.model), rows=row.approximate_above)
            for row in models
            if row.approximate_above
        ),
    )
    yield page.figure("fig4_roc")


def _learning(page: Page) -> Iterator[Block]:
    words = page.words
    model = chosen_model(page.tables["models"])
    middle, last = learning_span(page.tables["learning_curve"], model)
    trend = page.answers("learning").get(model)
    yield page.paragraph(
        words(
            "text.learning",
            model=words.prose(model),
            start=number(middle.value),
            small=middle.size,
            end=number(last.value),
            large=last.size,
        ),
        words(f"text.learning_{trend}", limit=NOTABLE_AUC) if trend else "",
    )
    yield page.figure("fig5_learning_curve")


def _kinds(page: Page) -> Iterator[Block]:
    if "kind_metrics" not in page.tables or page.tables["kind_metrics"].empty:
        return
    words = page.words
    chosen = chosen_model(page.tables["models"])
    _, *kinds = (
        r.kind for r in page.records("kind_metrics", model=chosen, part="test", metric="f1")
    )

    def score(model: str, metric: str, kind: str = "", gap: str = "\n") -> str:
        row = page.record("kind_metrics", model=model, part="test", metric=metric, kind=kind)
        return with_interval(row.value, row.low, row.high, gap=gap)

    recalls = (
        words("text.loading", feature=k, value=score(chosen, "recall", k, " ")) for k in kinds
    )
    yield page.heading("heading.kinds", level=2)
    yield page.paragraph(
        words(
            "article.kinds",
            model=words.prose(chosen),
            recalls=words.series(recalls),
            f1=score(chosen, "macro_f1"),
        )
    )
    yield page.figure("kinds")
    yield page.table(
        words("table.kinds"),
        "kind_metrics",
        [
            *page.columns("model", "macro_f1"),
            *(words("column.recall_of", kind=k) for k in kinds[:6]),
        ],
        (
            (
                words.model(r.model),
                score(r.model, "macro_f1"),
                *(score(r.model, "recall", k) for k in kinds[:6]),
            )
            for r in page.records("models")
        ),
    )


def _subsets(page: Page) -> Iterator[Block]:
    words = page.words
    first = page.record("subset_choice")
    models = {"model": words.prose(first.model), "screen": words.prose(first.screen)}
    yield page.paragraph(
        words(f"text.search_{first.search}", count=len(page.tables["subsets"]), **models),
        *(
            [words("text.search_at_chance")]
            if first.at_chance
            else [subset_advice(page), words("text.subset_caveat")]
        ),
    )
    yield page.figure("subsets")
