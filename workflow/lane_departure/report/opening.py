"""The opening of the report: what was found, and what should give pause."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from lane_departure.report.page import Block, Page, number, span
from lane_departure.report.table_in_brief import reading_notices
from lane_departure.stored.choice import chosen_model

_FINDINGS_FOR_EACH_CHECK = 4
_HEADLINE = ("recall", "precision", "f1", "accuracy")


def findings(page: Page) -> list[str]:
    words = page.words
    model = chosen_model(page.tables["models"])
    recall = page.record("metrics", model=model, metric="recall", part="test")
    sure = "" if pd.isna(recall.low) else words("finding.sure", low=recall.low, high=recall.high)
    return [
        words.sentences(best_model(page), sure),
        words.sentences(standing(page), leading_features(page), _fewer_features(page)),
    ]


def best_model(page: Page) -> str:
    words = page.words
    model = chosen_model(page.tables["models"])
    cells = page.record("confusion", model=model, part="test")
    key = "finding.best" if len(page.tables["models"]) > 1 else "finding.only"
    key = "finding.on_frames" if page.record("dataset").from_logs else key
    return words.sentences(
        words(
            "finding.useless" if "none" in page.answers("signal").values() else key,
            model=words.prose(model),
        ),
        words(
            "finding.counts",
            hits=cells.tp,
            positives=cells.tp + cells.fn,
            false_alarms=cells.fp,
            negatives=cells.fp + cells.tn,
            auc=number(page.record("metrics", model=model, metric="auc", part="test").value),
        ),
    )


def headline_table(page: Page) -> Block:
    def row(model: str) -> list[str]:
        values = (
            page.record("metrics", model=model, metric=m, part="test").value for m in _HEADLINE
        )
        return [page.words.model(model), *map(number, values), page.score(model, "auc")]

    chosen = chosen_model(page.tables["models"])
    return page.table(
        page.words("table.headline"),
        "metrics",
        page.columns("model", *(f"metric.{metric}" for metric in (*_HEADLINE, "auc"))),
        map(row, sorted(page.tables["thresholds"]["model"], key=lambda name: name != chosen)),
        name="headline",
    )


def _fewer_features(page: Page) -> str:
    return page.words.sentences(
        *(
            page.words("finding.fewer", features=features)
            for features, outcome in page.answers("subset").items()
            if outcome == "subset_holds"
        )
    )


def failed_checks(page: Page) -> list[Any]:
    """Those that bear on the result. What is wrong with another model than the chosen does not."""
    model = chosen_model(page.tables["models"])
    return [row for row in page.records("checks", found=True) if row.model in ("", model)]


def failed_check_names(page: Page) -> str:
    names = (page.words(f"check.{row.check}.name") for row in failed_checks(page))
    return page.words("list.semicolon").join(dict.fromkeys(names))


def caveats(page: Page) -> list[str]:
    """What could overturn the result: how the file was read, and each check that did not pass."""
    words = page.words
    data = page.record("dataset")
    first = {row.check: row for row in reversed(failed_checks(page))}
    read = words.sentences(
        ""
        if data.from_logs
        else words("finding.label", column=data.label_column, positive=data.positive),
        "" if data.grouping in ("rows", "given", "copies") else _grouping(page),
    )
    seen = [
        words.sentences(_seen(page, row), words(f"check.{row.check}.why"))
        for row in reversed(first.values())
    ]
    return [sentence for sentence in (read, _set_aside(page), *seen) if sentence]


def standing(page: Page) -> str:
    """The chosen model against each other one, on the test rows."""
    words = page.words
    model = chosen_model(page.tables["models"])
    answers = page.answers("standing")
    sentences = []
    for outcome in ("alike", "better", "worse", "mixed"):
        if others := [words.prose(other) for other in answers if answers[other] == outcome]:
            sentences.append(
                words(f"finding.{outcome}", model=words.prose(model), others=words.series(others))
            )
    return words.sentences(*sentences)


def threshold_result(page: Page) -> str:
    model = chosen_model(page.tables["models"])
    chosen = page.record("thresholds", model=model)
    cells = page.record("confusion", model=model, part="test")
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
    words = page.words
    test = page.record("subset_choice", part="test")
    total = page.record("dataset").feature_count
    outcome = page.answers("subset").get(test.features)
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
    train, test = (page.record("class_balance", part=part) for part in ("train", "test"))
    return page.words.sentences(
        page.words("finding.split", train=train.rows, test=test.rows), _grouping(page)
    )


def _grouping(page: Page) -> str:
    data = page.record("dataset")
    train, test = (page.record("class_balance", part=part).groups for part in ("train", "test"))
    if data.from_logs:
        return page.words("grouping.of_logs", train=train, test=test)
    return page.words(
        f"grouping.{data.grouping}",
        column=data.group_column,
        train=train,
        test=test,
        groups=data.groups,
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


def _seen(page: Page, row: Any) -> str:
    values = row._asdict() | {"model": page.words.prose(str(row.model))}
    return page.words(f"check.{row.check}.seen", **values)


def _check(page: Page, check: str, rows: list[Any]) -> str:
    words = page.words
    seen = [_seen(page, row) for row in rows[:_FINDINGS_FOR_EACH_CHECK]]
    further = len(rows) - len(seen)
    return words.sentences(
        *seen,
        words("report.more_findings", count=further) if further else "",
        words(f"check.{check}.why"),
        words(f"check.{check}.advice"),
    )
