"""The appendix on the models: scores in detail, how each was fitted, and what it learnt."""

from collections.abc import Iterator

from lane_departure.core.metrics import HIGHER_IS_BETTER
from lane_departure.modelling.models import MAJORITY
from lane_departure.report.evidence import category_features, error_counts
from lane_departure.report.page import Block, Page, measured, number, span, with_interval
from lane_departure.stored.choice import chosen_model

_CURVES_SAMPLED_ABOVE = 1000


def model_appendix(page: Page) -> Iterator[Block]:
    yield page.heading("heading.scores")
    yield from _comparisons(page)
    yield from _errors(page)
    yield from _calibration(page)
    yield page.heading("heading.fitting")
    yield from _fitting(page)
    yield from _inside(page)


def _comparisons(page: Page) -> Iterator[Block]:
    words = page.words
    rows = page.records("comparisons")
    grouped = page.record("dataset").grouping != "rows"
    yield page.paragraph(
        words("text.intervals_grouped" if grouped else "text.intervals"),
        words("text.comparisons", count=len(rows), distinct=sum(r.distinct for r in rows)),
    )
    yield page.figure("metrics")
    yield page.table(
        words("table.metrics"),
        "metrics",
        page.columns("model", *(f"metric.{metric}" for metric in HIGHER_IS_BETTER)),
        (
            (words.model(r.model), *(page.score(r.model, m, gap="\n") for m in HIGHER_IS_BETTER))
            for r in page.records("thresholds")
        ),
    )
    yield page.table(
        words("table.comparisons"),
        "comparisons",
        page.columns("pair", "metric", "verdict", "difference", "p_adjusted"),
        (
            (
                f"{words.model(r.model)} − {words.model(r.against)}",
                words(f"metric.{r.metric}"),
                words("text.distinct" if r.distinct else "text.alike"),
                with_interval(r.difference, r.low, r.high, gap="\n"),
                "< 0.001" if r.p_adjusted < 0.001 else number(r.p_adjusted),
            )
            for r in rows
        ),
        text_columns=3,
        limit=60,
    )


def _errors(page: Page) -> Iterator[Block]:
    words = page.words
    model = chosen_model(page.tables["models"])
    chance = page.record("class_balance", part="test").share
    yield page.paragraph(
        words(
            "text.precision_recall",
            model=words.prose(model),
            value=page.score(model, "average_precision"),
            chance=number(chance),
        )
    )
    yield page.figure("precision_recall")
    rows = page.records("confusion", part="test")
    yield page.paragraph(error_counts(page, model, "test"))
    yield page.figure("confusion_matrices")
    yield page.table(
        words("table.confusion"),
        "confusion",
        page.columns("model", *(f"outcome.{cell}" for cell in ("tp", "fn", "fp", "tn"))),
        ((words.model(r.model), *(f"{n:,}" for n in (r.tp, r.fn, r.fp, r.tn))) for r in rows),
    )


def _calibration(page: Page) -> Iterator[Block]:
    words = page.words
    model = chosen_model(page.tables["models"])
    rows = page.records("metrics", part="test", metric="brier")
    yield page.paragraph(
        words(
            "text.calibration",
            model=words.prose(model),
            value=page.score(model, "brier"),
            baseline=page.score(MAJORITY, "brier"),
        )
    )
    yield page.figure("calibration")
    yield page.table(
        words("table.brier"),
        "metrics",
        page.columns("model", "metric.brier"),
        ((words.model(r.model), with_interval(r.value, r.low, r.high, 4)) for r in rows),
        name="brier",
    )


def _fitting(page: Page) -> Iterator[Block]:
    words = page.words
    models = page.records("models")
    training = page.record("class_balance", part="train").rows
    widest = max(models, key=lambda row: row.train_auc - row.validation_auc)
    yield page.paragraph(
        words(
            "text.overfitting",
            model=words.prose(widest.model),
            train=number(widest.train_auc),
            validation=number(widest.validation_auc),
        )
    )
    yield page.figure("overfitting")
    yield page.table(
        words("table.overfitting"),
        "models metrics",
        page.columns("model", "part.train", "part.validation", "part.test"),
        (
            (
                words.model(r.model),
                number(r.train_auc),
                page.score(r.model, "auc", "validation"),
                page.score(r.model, "auc"),
            )
            for r in models
        ),
        name="overfitting",
    )
    swept = page.tables["threshold_sweep"].groupby("model").size()
    thinned = any(page.record("thresholds", model=m).distinct_scores > n for m, n in swept.items())
    yield page.paragraph(
        words("text.tuning"),
        *(
            words("text.tuning_sample", rows=rows, models=words.series(map(words.prose, names)))
            for rows, names in page.tables["models"].groupby("tuning_rows")["model"]
            if rows != training
        ),
        *(
            words("text.fit_sample", model=words.prose(r.model), rows=r.fitted_rows)
            for r in models
            if r.fitted_rows < training
        ),
        words("text.curve_sample") if training > _CURVES_SAMPLED_ABOVE else "",
        words("text.sweep_thinned") if thinned else "",
    )
    yield page.table(
        words("table.tuning"),
        "tuning",
        page.columns("model", "parameters", "chosen", "metric.average_precision"),
        (
            (
                words.model(r.model),
                page.parameters(r.parameters),
                words("tree.yes") if r.chosen else "",
                number(r.average_precision),
            )
            for r in page.records("tuning")
        ),
        text_columns=3,
        limit=40,
    )


def _inside(page: Page) -> Iterator[Block]:
    words = page.words
    rows = sorted(page.records("coefficients"), key=lambda row: -abs(row.coefficient))
    categories = category_features(page)
    key = "text.coefficient_category" if rows[0].feature in categories else "text.coefficient"
    yield page.paragraph(
        words(key, feature=rows[0].feature, value=number(rows[0].coefficient, 2)),
        words("text.category_coefficients") if categories else "",
        words("text.kind_coefficients", kind=rows[0].kind) if rows[0].kind else "",
    )
    yield page.figure("coefficients")
    yield page.table(
        words("table.coefficients"),
        "coefficients",
        page.columns("feature", "coefficient", "fold_range"),
        ((r.feature, number(r.coefficient), span(r.low, r.high)) for r in rows),
    )
    rows = sorted(page.records("permutation_importance"), key=lambda row: -row.auc_loss)
    yield page.paragraph(
        words(
            "text.permutation",
            model=words.prose(rows[0].model),
            feature=rows[0].feature,
            value=number(rows[0].auc_loss),
            rows=rows[0].rows,
        ),
        words("text.permutation_screened", count=len(rows))
        if len(rows) < page.record("dataset").feature_count
        else "",
    )
    yield page.figure("permutation_importance")
    yield page.table(
        words("table.permutation"),
        "permutation_importance",
        page.columns("feature", "auc_loss", "fold_range"),
        ((r.feature, number(r.auc_loss), span(r.low, r.high)) for r in rows),
    )
    nodes = page.records("tree_nodes")
    root = nodes[0]
    on_category = root.feature in categories
    yield page.paragraph(
        words(
            "text.tree_root_category" if on_category else "text.tree_root",
            feature=root.feature,
            value=(root.category or words("input.empty_category"))
            if on_category
            else measured(root.at_most),
            leaves=sum(node.yes < 0 for node in nodes),
        )
        if root.yes >= 0
        else words("text.tree_importance_none")
    )
    yield page.figure("decision_tree")
