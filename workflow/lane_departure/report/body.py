"""The body of the main report. Its first eight figures are the paper's, in the paper's order."""

from collections.abc import Iterator

import numpy as np

from lane_departure.analysis.findings import NOTABLE_AUC, learning_span
from lane_departure.modelling.selection import chosen_model, tree_or_chosen
from lane_departure.report.evidence import components, error_counts, top_shares
from lane_departure.report.findings import (
    leading_features,
    standing,
    subset_advice,
    threshold_result,
)
from lane_departure.report.page import Block, Page, measured, number, span, with_interval


def body(page: Page) -> Iterator[Block]:
    yield page.heading("heading.features")
    yield from components(page)
    yield from _information(page)
    yield page.heading("heading.models")
    yield from _ranking(page)
    yield page.heading("heading.learning")
    yield from _learning(page)
    yield page.heading("heading.tree")
    yield page.paragraph(
        error_counts(page, tree_or_chosen(page.tables["models"]), "test"),
        top_shares(page, "tree_importance"),
        page.words("text.gini_caveat"),
    )
    yield from map(page.figure, ("fig6_confusion_matrix", "fig7_tree_importance"))
    yield page.table(
        page.words("table.tree_importance"),
        "tree_importance",
        page.columns("feature", "share", "fold_range"),
        (
            (r.feature, number(r.share), span(r.low, r.high))
            for r in sorted(page.records("tree_importance"), key=lambda r: -r.share)
        ),
        limit=8,
    )
    yield page.heading("heading.threshold")
    yield from _threshold(page)
    yield page.heading("heading.subsets")
    yield from _subsets(page)


def _information(page: Page) -> Iterator[Block]:
    words = page.words
    rows = sorted(page.records("mutual_information"), key=lambda row: -row.share)
    by_chance = np.format_float_positional(rows[0].chance_nats, 2, fractional=False, trim="-")
    yield page.paragraph(
        top_shares(page, "mutual_information"),
        words("text.chance_information", nats=by_chance),
    )
    yield page.figure("fig3_mutual_information")
    yield page.table(
        words("table.mutual_information"),
        "mutual_information",
        page.columns("feature", "nats", "share"),
        ((row.feature, number(row.nats, 4), number(row.share)) for row in rows),
        limit=8,
    )


def _ranking(page: Page) -> Iterator[Block]:
    words, models = page.words, page.records("models")
    yield page.paragraph(
        words("text.selection"),
        standing(page),
        *(
            words("text.approximated", model=words.prose(row.model), rows=row.approximate_above)
            for row in models
            if row.approximate_above
        ),
    )
    yield page.figure("fig4_roc")
    yield page.table(
        words("table.validation"),
        "models metrics",
        page.columns("model", "parameters", "metric.average_precision", "metric.auc"),
        (
            (
                words.model(r.model),
                r.parameters,
                *(page.score(r.model, m, "validation") for m in ("average_precision", "auc")),
            )
            for r in models
        ),
        text_columns=2,
    )


def _learning(page: Page) -> Iterator[Block]:
    words, model = page.words, chosen_model(page.tables["models"])
    train, held = (
        page.records("learning_curve", model=model, metric="auc", part=part)
        for part in ("train", "validation")
    )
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
    yield page.table(
        words("table.learning_curve", model=words.prose(model)),
        "learning_curve",
        page.columns("training_rows", "part.train", "part.validation", "fold_range"),
        (
            (f"{v.size:,}", number(t.value), number(v.value), span(v.low, v.high))
            for t, v in zip(train, held, strict=True)
        ),
        text_columns=0,
    )


def _threshold(page: Page) -> Iterator[Block]:
    words, model = page.words, chosen_model(page.tables["models"])
    yield page.paragraph(threshold_result(page), words("text.threshold_caveat"))
    yield page.figure("fig8_threshold")
    yield page.table(
        words("table.thresholds"),
        "thresholds metrics",
        page.columns("model", "threshold", "validation_f1", "test_f1"),
        (
            (
                words.model(r.model),
                number(page.record("thresholds", model=r.model).threshold),
                page.score(r.model, "f1", "validation"),
                page.score(r.model, "f1"),
            )
            for r in page.records("models")
        ),
    )
    rows = page.records("cost_sweep", model=model)
    ten = page.record("cost_sweep", model=model, ratio=10)
    yield page.paragraph(
        words(
            "text.costs",
            best=number(ten.best_threshold),
            best_cost=number(ten.best_cost),
            formula=number(ten.formula_threshold),
            formula_cost=number(ten.formula_cost),
        )
    )
    yield page.figure("cost_sweep")
    yield page.table(
        words("table.cost_sweep", model=words.prose(model)),
        "cost_sweep",
        page.columns("ratio", "best_threshold", "its_cost", "formula", "its_cost"),
        (
            (
                measured(r.ratio),
                *map(number, (r.best_threshold, r.best_cost, r.formula_threshold, r.formula_cost)),
            )
            for r in rows
        ),
        text_columns=0,
    )


def _subsets(page: Page) -> Iterator[Block]:
    words, trials = page.words, page.records("subset_choice")
    sampled = trials[0].rows < page.record("class_balance", part="train").rows
    yield page.paragraph(
        words(
            f"text.search_{trials[0].search}",
            count=len(page.tables["subsets"]),
            model=words.prose(trials[0].model),
        ),
        words("text.search_sample", rows=trials[0].rows) if sampled else "",
        subset_advice(page),
        words("text.subset_caveat"),
    )
    yield page.figure("subsets")
    yield page.table(
        words("table.subset_choice", model=words.prose(trials[0].model)),
        "subset_choice",
        page.columns("features", "part", "metric.auc", "against_all"),
        (
            (
                r.features,
                words(f"part.{r.part}"),
                number(r.auc),
                with_interval(r.difference, r.low, r.high, 4),
            )
            for r in trials
        ),
        text_columns=2,
    )
    measures = ("mutual_information", "tree", "coefficient", "permutation")
    yield page.paragraph(leading_features(page), words("text.importance_caveat"))
    yield page.figure("importance")
    yield page.table(
        words("table.importance"),
        "importance",
        page.columns("feature", *(f"measure.{m}" for m in measures)),
        (
            (r.feature, *(number(getattr(r, m)) for m in measures))
            for r in page.records("importance")
        ),
        limit=8,
    )
