"""The appendix with the numbers behind the figures of the results."""

from collections.abc import Iterator

from lane_departure.report.evidence import variance_table
from lane_departure.report.opening import (
    leading_features,
)
from lane_departure.report.page import Block, Page, measured, number, span, with_interval
from lane_departure.stored.choice import chosen_model


def result_appendix(page: Page) -> Iterator[Block]:
    yield page.heading("heading.feature_details")
    yield from _measures(page)
    yield from _subsets(page)
    yield page.heading("heading.choices")
    yield from _validation(page)
    yield from _thresholds(page)


def _measures(page: Page) -> Iterator[Block]:
    words = page.words
    yield variance_table(page)
    rows = sorted(page.records("mutual_information"), key=lambda row: -row.share)
    yield page.table(
        words("table.mutual_information"),
        "mutual_information",
        page.columns("feature", "nats", "share"),
        ((row.feature, number(row.nats, 4), number(row.share)) for row in rows),
        limit=8,
    )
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
    measures = ("mutual_information", "tree", "coefficient", "permutation")
    yield page.paragraph(
        leading_features(page),
        words("text.importance_caveat"),
        words("text.no_coefficients")
        if page.tables["importance"]["coefficient"].isna().all()
        else "",
    )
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


def _subsets(page: Page) -> Iterator[Block]:
    words = page.words
    trials = page.records("subset_choice")
    if trials[0].at_chance:
        return
    if trials[0].rows < page.record("class_balance", part="train").rows:
        yield page.paragraph(words("text.search_sample", rows=trials[0].rows))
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


def _validation(page: Page) -> Iterator[Block]:
    words = page.words
    models = page.records("models")
    model = chosen_model(page.tables["models"])
    yield page.paragraph(words("text.selection"))
    yield page.table(
        words("table.validation"),
        "models metrics",
        page.columns("model", "parameters", "metric.average_precision", "metric.auc"),
        (
            (
                words.model(r.model),
                page.parameters(r.parameters),
                *(page.score(r.model, m, "validation") for m in ("average_precision", "auc")),
            )
            for r in models
        ),
        name="validation",
        text_columns=2,
    )
    train, held = (
        page.records("learning_curve", model=model, metric="auc", part=part)
        for part in ("train", "validation")
    )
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


def _thresholds(page: Page) -> Iterator[Block]:
    words = page.words
    model = chosen_model(page.tables["models"])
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
