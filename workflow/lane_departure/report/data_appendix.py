"""The appendix on the data: every row and column accounted for, and how the features are spread."""

from collections import defaultdict
from collections.abc import Iterator

from lane_departure.inputs.columns import FEATURE_KINDS
from lane_departure.report.page import Block, Page, measured, number


def data_appendix(page: Page) -> Iterator[Block]:
    yield page.heading("heading.data")
    yield from _account(page)
    yield from _balance(page)
    yield from _features(page)


def _account(page: Page) -> Iterator[Block]:
    words = page.words
    data = page.record("dataset")
    lines = defaultdict(list)
    for row in page.records("left_out"):
        lines[row.reason].append(row.line)
    gaps = page.tables["missing_cells"]
    yield page.paragraph(
        words(
            "account.rows",
            rows=data.rows,
            column=data.label_column,
            positive=data.positive,
            negative=data.negative,
        ),
        "" if data.has_header else words("account.no_header"),
        words("account.complete") if not lines and gaps.empty else "",
    )
    yield page.table(
        words("table.columns"),
        "columns",
        page.columns("column", "role", "why", "missing"),
        (
            (
                _shown(page, r.column),
                words(f"role.{r.role}"),
                words(f"why.{r.reason}"),
                f"{r.missing:,}",
            )
            for r in sorted(page.records("columns"), key=lambda r: r.role in FEATURE_KINDS)
        ),
        text_columns=3,
        limit=40,
    )
    if lines:
        yield page.table(
            words("table.left_out"),
            "left_out",
            page.columns("reason", "lines", "count"),
            (
                (words(f"reason.{reason}"), words.series(found), f"{len(found):,}")
                for reason, found in lines.items()
            ),
            text_columns=2,
        )
    if not gaps.empty:
        medians = page.tables["zscore"].set_index("feature")["median"]
        yield page.table(
            words("table.missing_cells"),
            "missing_cells zscore",
            page.columns("feature", "lines", "count", "filled_with"),
            (
                (name, words.series(found, 6), f"{len(found):,}", measured(medians[str(name)]))
                for name, found in gaps.groupby("feature", sort=False)["line"]
            ),
            text_columns=2,
        )


def _shown(page: Page, column: str) -> str:
    """The two columns that are made from logs have names in both languages."""
    is_made = page.record("dataset").from_logs and column in ("departure", "vehicle")
    return page.words(f"drives.quantity.{column}") if is_made else column


def _balance(page: Page) -> Iterator[Block]:
    words = page.words
    train, test = rows = page.records("class_balance")
    yield page.paragraph(words("text.balance", train=train.share, test=test.share))
    yield page.figure("folds")
    yield page.figure("class_balance")
    yield page.table(
        words("table.class_balance"),
        "class_balance",
        page.columns("part", "rows", "positives", "share"),
        (
            (words(f"part.{r.part}"), f"{r.rows:,}", f"{r.positives:,}", f"{r.share:.1%}")
            for r in rows
        ),
    )


def _features(page: Page) -> Iterator[Block]:
    words = page.words
    rows = page.records("zscore")
    best = max(rows, key=lambda row: row.auc_alone)
    yield page.paragraph(words("text.best_alone", feature=best.feature, auc=number(best.auc_alone)))
    yield page.figure("distributions")
    yield page.table(
        words("table.zscore"),
        "zscore",
        page.columns("feature", "mean", "sd", "median", "auc_alone"),
        ((r.feature, *map(measured, (r.mean, r.sd, r.median)), number(r.auc_alone)) for r in rows),
    )
    if categories := page.records("categories"):
        yield page.paragraph(words("text.categories"))
        yield page.table(
            words("table.categories"),
            "categories",
            page.columns("feature", "category", "rows", "positives", "share"),
            (
                (
                    r.feature,
                    r.category or words("input.empty_category"),
                    *(f"{r.rows:,}", f"{r.positives:,}", f"{r.positives / r.rows:.1%}"),
                )
                for r in categories
            ),
            text_columns=2,
            limit=40,
        )
    pairs = page.tables["correlations"].dropna()
    strongest = (
        pairs.sort_values("correlation", key=abs, ascending=False, kind="stable").head(5).to_numpy()
    )
    for name, other, value in strongest[:1]:
        yield page.paragraph(
            words("text.correlation", feature=name, other=other, value=number(value, 2))
        )
    yield page.figure("correlations")
    if len(strongest):
        yield page.table(
            words("table.correlations"),
            "correlations",
            page.columns("feature", "feature", "axis.correlation"),
            ((name, other, number(value, 2)) for name, other, value in strongest),
            text_columns=2,
        )
