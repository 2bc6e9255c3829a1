"""The opening of the report: what was found, and what should give pause."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from lane_departure.inputs.account import reading_notices
from lane_departure.modelling.models import MAJORITY
from lane_departure.modelling.selection import chosen_model
from lane_departure.report.page import Block, Page, number, span

_FINDINGS_FOR_EACH_CHECK = 4


def findings(page: Page) -> list[str]:
    words = page.words
    return [
        best_model(page),
        standing(page),
        words.sentences(threshold_result(page), _accuracy(page)),
        words.sentences(leading_features(page), subset_advice(page)),
        how_split(page),
    ]


def best_model(page: Page) -> str:
    model = chosen_model(page.tables["models"])
    return page.words(
        "finding.best" if len(page.tables["models"]) > 1 else "finding.only",
        model=page.words.prose(model),
        rows=page.record("class_balance", part="test").rows,
        auc=page.score(model, "auc"),
        precision=page.score(model, "average_precision"),
        chance=number(page.record("class_balance", part="test").share),
    )


def standing(page: Page) -> str:
    """The chosen model against each other one, on the test rows."""
    words, model = page.words, chosen_model(page.tables["models"])
    answers, sentences = page.answers("standing"), []
    for outcome in ("alike", "better", "worse", "mixed"):
        if others := [words.prose(other) for other in answers if answers[other] == outcome]:
            sentences.append(
                words(f"finding.{outcome}", model=words.prose(model), others=words.series(others))
            )
    return words.sentences(*sentences)


def threshold_result(page: Page) -> str:
    model = chosen_model(page.tables["models"])
    chosen, cells = (
        page.record("thresholds", model=model),
        page.record("confusion", model=model, part="test"),
    )
    return page.words(
        "finding.threshold",
        model=page.words.prose(model),
        threshold=number(chosen.threshold),
        rule=page.words(f"rule.{chosen.rule}", ratio=chosen.cost_ratio),
        hits=cells.tp,
        positives=cells.tp + cells.fn,
        false_alarms=cells.fp,
        negatives=cells.fp + cells.tn,
        **{metric: page.score(model, metric) for metric in ("recall", "precision", "f1")},
    )


def _accuracy(page: Page) -> str:
    """Left out when one class is rare: then it mostly measures the class balance."""
    if page.record("checks", check="imbalance").found:
        return ""
    model = chosen_model(page.tables["models"])
    baseline = page.record("metrics", model=MAJORITY, metric="accuracy", part="test").value
    return page.words(
        "finding.accuracy", value=page.score(model, "accuracy"), baseline=number(baseline)
    )


def leading_features(page: Page) -> str:
    leading = [
        row for row in page.records("importance") if row.feature in page.answers("importance")
    ]
    if not leading:
        return page.words("finding.no_signal")
    return page.words(
        "finding.features",
        features=page.words.series(row.feature for row in leading),
        share=sum(row.mean for row in leading),
    )


def subset_advice(page: Page) -> str:
    words, test = page.words, page.record("subset_choice", part="test")
    total, outcome = page.record("dataset").feature_count, page.answers("subset").get(test.features)
    if outcome is None or test.size == total:
        return words(f"finding.{outcome}") if outcome else ""
    return words.sentences(
        words("finding.subset", features=test.features, size=test.size, total=total),
        words(
            f"finding.{outcome}",
            auc=number(test.auc),
            all=number(test.auc_all),
            span=span(test.low, test.high),
        ),
    )


def how_split(page: Page) -> str:
    data = page.record("dataset")
    train, test = (page.record("class_balance", part=part) for part in ("train", "test"))
    return page.words.sentences(
        ""
        if data.from_logs
        else page.words("finding.label", column=data.label_column, positive=data.positive),
        page.words("finding.split", train=train.rows, test=test.rows),
        page.words(
            f"grouping.{data.grouping}",
            column=data.group_column,
            train=train.groups,
            test=test.groups,
            groups=data.groups,
        ),
        _set_aside(page),
    )


def _set_aside(page: Page) -> str:
    words = page.words
    unused = [
        row
        for row in page.records("columns")
        if row.role not in ("feature", "category", "label", "group", "not_listed")
    ]
    names = [
        words("account.column", column=row.column, role=words(f"role.{row.role}")) for row in unused
    ]
    lost = [
        row for row in page.records("left_out") if row.reason in ("no_label", "cut_off", "note")
    ]
    gaps = len(page.tables["missing_cells"])
    return words.sentences(
        words("account.not_features", columns=words.series(names, 6)) if names else "",
        words("account.rows_lost", count=len(lost)) if lost else "",
        words("account.cells_filled", count=gaps) if gaps else "",
        *reading_notices(page.tables, words),
    )


def checks(page: Page) -> Iterator[Block]:
    words = page.words
    raised: dict[str, list[Any]] = defaultdict(list)
    for row in page.records("checks", found=True):
        raised[row.check].append(row)
    yield page.heading("heading.checks")
    if raised:
        yield page.bullets(_check(page, check, rows) for check, rows in raised.items())
    passed = [words(f"check.{row.check}.name") for row in page.records("checks", found=False)]
    if passed:
        yield page.paragraph(words("report.passed", checks=words("list.semicolon").join(passed)))


def _check(page: Page, check: str, rows: list[Any]) -> str:
    words = page.words
    seen = [
        words(f"check.{check}.seen", **row._asdict() | {"model": words.prose(str(row.model))})
        for row in rows[:_FINDINGS_FOR_EACH_CHECK]
    ]
    more = len(rows) - len(seen)
    return words.sentences(
        *seen,
        words("report.more_findings", count=more) if more else "",
        words(f"check.{check}.why"),
        words(f"check.{check}.advice"),
    )
