"""The appendix on the models: scores in detail, how each was fitted, and what it learnt."""

from collections.abc import Iterator

from lane_departure.core.metrics import HIGHER_IS_BETTER
from lane_departure.modelling.models import MAJORITY, MODELS
from lane_departure.report.evidence import category_features, error_counts
from lane_departure.report.page import (
    Block,
    Page,
    format_interval,
    format_number,
    significant,
    with_interval,
)
from lane_departure.stored.choice import chosen_model

_CURVES_SAMPLED_ABOVE = 1000  # training rows
_LEAST_PRINTED_P = 0.001


def model_appendix(page: Page) -> Iterator[Block]:
    """Yield two sections of the appendix: the scores in detail, and how the models were fitted."""
    yield page.heading("heading.scores")
    yield from _comparisons(page)
    yield from _errors(page)
    yield from _calibration(page)
    yield page.heading("heading.fitting")
    yield from _overfitting(page)
    yield from _tuning(page)
    yield from _coefficients(page)
    yield from _permutation_importance(page)
    yield page.paragraph(_first_split_of_tree(page))
    yield page.figure("decision_tree")


# The scores in detail


def _comparisons(page: Page) -> Iterator[Block]:
    words = page.words
    comparisons = page.records("comparisons")
    distinct = sum(row.distinct for row in comparisons)
    is_grouped = page.record("dataset").grouping != "rows"
    yield page.paragraph(
        words("text.intervals_grouped" if is_grouped else "text.intervals"),
        words("text.comparisons", count=len(comparisons), distinct=distinct),
    )
    yield page.figure("metrics")
    yield _metrics_table(page)
    yield _comparisons_table(page)


def _metrics_table(page: Page) -> Block:
    rows = []
    # Unlike the table `models`, `thresholds` has a row for the baseline too.
    for model in page.tables["thresholds"]["model"]:
        scores = [page.score(model, metric, gap="\n") for metric in HIGHER_IS_BETTER]
        rows.append((page.words.model(model), *scores))
    header = page.header("model", *(f"metric.{metric}" for metric in HIGHER_IS_BETTER))
    return page.table(page.words("table.metrics"), "metrics", header, rows)


def _comparisons_table(page: Page) -> Block:
    words = page.words
    rows = [
        (
            f"{words.model(row.model)} − {words.model(row.against)}",
            words(f"metric.{row.metric}"),
            words("text.distinct" if row.distinct else "text.alike"),
            with_interval(row.difference, row.low, row.high, gap="\n"),
            _p_value(row.p_adjusted),
        )
        for row in page.records("comparisons")
    ]
    header = page.header("pair", "metric", "verdict", "difference", "p_adjusted")
    return page.table(
        words("table.comparisons"), "comparisons", header, rows, text_columns=3, limit=60
    )


def _p_value(value: float) -> str:
    return f"< {_LEAST_PRINTED_P}" if value < _LEAST_PRINTED_P else format_number(value)


def _errors(page: Page) -> Iterator[Block]:
    words = page.words
    model = chosen_model(page.tables["models"])
    # The average precision of guessing is the share of positive rows.
    by_chance = page.record("class_balance", part="test").share
    yield page.paragraph(
        words(
            "text.precision_recall",
            model=words.prose(model),
            value=page.score(model, "average_precision"),
            chance=format_number(by_chance),
        )
    )
    yield page.figure("precision_recall")
    yield page.paragraph(error_counts(page, model, "test"))
    yield page.figure("confusion_matrices")
    rows = [
        (words.model(row.model), f"{row.tp:,}", f"{row.fn:,}", f"{row.fp:,}", f"{row.tn:,}")
        for row in page.records("confusion", part="test")
    ]
    header = page.header("model", "outcome.tp", "outcome.fn", "outcome.fp", "outcome.tn")
    yield page.table(words("table.confusion"), "confusion", header, rows)


def _calibration(page: Page) -> Iterator[Block]:
    words = page.words
    model = chosen_model(page.tables["models"])
    yield page.paragraph(
        words(
            "text.calibration",
            model=words.prose(model),
            value=page.score(model, "brier"),
            baseline=page.score(MAJORITY, "brier"),
        )
    )
    yield page.figure("calibration")
    rows = [
        (words.model(row.model), with_interval(row.value, row.low, row.high, digits=4))
        for row in page.records("metrics", part="test", metric="brier")
    ]
    header = page.header("model", "metric.brier")
    yield page.table(words("table.brier"), "metrics", header, rows, name="brier")


# How the models were fitted


def _overfitting(page: Page) -> Iterator[Block]:
    words = page.words
    models = page.records("models")
    most_overfitted = max(models, key=lambda row: row.train_auc - row.validation_auc)
    yield page.paragraph(
        words(
            "text.overfitting",
            model=words.prose(most_overfitted.model),
            train=format_number(most_overfitted.train_auc),
            validation=format_number(most_overfitted.validation_auc),
        )
    )
    yield page.figure("overfitting")
    rows = [
        (
            words.model(row.model),
            format_number(row.train_auc),
            page.score(row.model, "auc", "validation"),
            page.score(row.model, "auc", "test"),
        )
        for row in models
    ]
    header = page.header("model", "part.train", "part.validation", "part.test")
    yield page.table(words("table.overfitting"), "models metrics", header, rows, name="overfitting")


def _tuning(page: Page) -> Iterator[Block]:
    words = page.words
    yield page.paragraph(words("text.tuning"), *_notes_on_sampling(page))
    rows = [
        (
            words.model(row.model),
            page.parameters(row.parameters),
            words("tree.yes") if row.chosen else "",
            format_number(row.average_precision),
        )
        for row in page.records("tuning")
    ]
    header = page.header("model", "parameters", "chosen", "metric.average_precision")
    yield page.table(words("table.tuning"), "tuning", header, rows, text_columns=3, limit=40)


def _notes_on_sampling(page: Page) -> Iterator[str]:
    """Yield a sentence for each step that used or stored only a sample, as on a large table."""
    words = page.words
    training_rows = page.record("class_balance", part="train").rows
    for tuning_rows, models in page.tables["models"].groupby("tuning_rows")["model"]:
        if tuning_rows != training_rows:
            names = words.series(map(words.prose, models))
            yield words("text.tuning_sample", rows=tuning_rows, models=names)
    for row in page.records("models"):
        if row.fitted_rows < training_rows:
            key = "text.fit_thinned" if MODELS[row.model].thins else "text.fit_sample"
            yield words(key, model=words.prose(row.model), rows=row.fitted_rows)
    if training_rows > _CURVES_SAMPLED_ABOVE:
        yield words("text.curve_sample")
    if _is_sweep_thinned(page):
        yield words("text.sweep_thinned")


def _is_sweep_thinned(page: Page) -> bool:
    """Return whether any model has more distinct scores than rows in `threshold_sweep`."""
    rows_by_model = page.tables["threshold_sweep"].groupby("model").size()
    return any(
        page.record("thresholds", model=model).distinct_scores > stored_rows
        for model, stored_rows in rows_by_model.items()
    )


def _coefficients(page: Page) -> Iterator[Block]:
    words = page.words
    largest_first = sorted(page.records("coefficients"), key=lambda row: -abs(row.coefficient))
    largest = largest_first[0]
    categories = category_features(page)
    key = "text.coefficient_category" if largest.feature in categories else "text.coefficient"
    yield page.paragraph(
        words(key, feature=largest.feature, value=format_number(largest.coefficient, 2)),
        words("text.category_coefficients") if categories else "",
        words("text.kind_coefficients", kind=largest.kind) if largest.kind else "",
    )
    yield page.figure("coefficients")
    rows = [
        (row.feature, format_number(row.coefficient), format_interval(row.low, row.high))
        for row in largest_first
    ]
    header = page.header("feature", "coefficient", "fold_range")
    yield page.table(words("table.coefficients"), "coefficients", header, rows)


def _permutation_importance(page: Page) -> Iterator[Block]:
    words = page.words
    largest_first = sorted(page.records("permutation_importance"), key=lambda row: -row.auc_loss)
    largest = largest_first[0]
    shuffled_count = len(largest_first)
    is_screened = shuffled_count < page.record("dataset").feature_count
    yield page.paragraph(
        words(
            "text.permutation",
            model=words.prose(largest.model),
            feature=largest.feature,
            value=format_number(largest.auc_loss),
            rows=largest.rows,
        ),
        words("text.permutation_screened", count=shuffled_count) if is_screened else "",
    )
    yield page.figure("permutation_importance")
    rows = [
        (row.feature, format_number(row.auc_loss), format_interval(row.low, row.high))
        for row in largest_first
    ]
    header = page.header("feature", "auc_loss", "fold_range")
    yield page.table(words("table.permutation"), "permutation_importance", header, rows)


def _first_split_of_tree(page: Page) -> str:
    """Return sentences on what the decision tree asks first, and how many leaves it has."""
    words = page.words
    nodes = page.records("tree_nodes")
    root = nodes[0]
    # The column `yes` holds the number of a node's child, and is negative for a leaf.
    if root.yes < 0:
        return words("text.tree_importance_none")
    leaves = sum(node.yes < 0 for node in nodes)
    if root.feature in category_features(page):
        category = root.category or words("input.empty_category")
        return words("text.tree_root_category", feature=root.feature, value=category, leaves=leaves)
    at_most = significant(root.at_most)
    return words("text.tree_root", feature=root.feature, value=at_most, leaves=leaves)
