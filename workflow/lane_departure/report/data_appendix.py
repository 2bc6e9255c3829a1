"""The appendix on the data: every row and column accounted for, and how the features are spread."""

from collections import defaultdict
from collections.abc import Iterator

from lane_departure.inputs.columns import FEATURE_KINDS
from lane_departure.report.page import Block, Page, Record, format_number, significant

_CORRELATIONS_SHOWN = 5


def data_appendix(page: Page) -> Iterator[Block]:
    """Yield the section of the appendix that describes the data."""
    yield page.heading("heading.data")
    yield from _rows_and_columns(page)
    yield from _class_balance(page)
    yield from _distributions(page)
    yield from _categories(page)
    yield from _correlations(page)


def _rows_and_columns(page: Page) -> Iterator[Block]:
    """Yield what each column was used for, which lines were left out, and which cells are empty."""
    words = page.words
    dataset = page.record("dataset")
    has_lines_left_out = bool(page.records("left_out"))
    has_empty_cells = not page.tables["missing_cells"].empty
    yield page.paragraph(
        words(
            "account.rows",
            rows=dataset.rows,
            column=dataset.label_column,
            positive=dataset.positive,
            negative=dataset.negative,
        ),
        "" if dataset.has_header else words("account.no_header"),
        "" if has_lines_left_out or has_empty_cells else words("account.complete"),
    )
    yield _columns_table(page)
    if has_lines_left_out:
        yield _left_out_table(page)
    if has_empty_cells:
        yield _empty_cells_table(page)


def _columns_table(page: Page) -> Block:
    words = page.words
    features_last = sorted(page.records("columns"), key=lambda row: row.role in FEATURE_KINDS)
    rows = [
        (
            _column_name(page, row.column),
            words(f"role.{row.role}"),
            words(f"why.{row.reason}"),
            f"{row.missing:,}",
        )
        for row in features_last
    ]
    header = page.header("column", "role", "why", "missing")
    return page.table(words("table.columns"), "columns", header, rows, text_columns=3, limit=40)


def _column_name(page: Page, column: str) -> str:
    """Return a column's name. The two that we make from logs are named in the report's language."""
    is_our_own = page.record("dataset").from_logs and column in ("departure", "vehicle")
    return page.words(f"drives.quantity.{column}") if is_our_own else column


def _left_out_table(page: Page) -> Block:
    words = page.words
    lines_by_reason = defaultdict(list)
    for row in page.records("left_out"):
        lines_by_reason[row.reason].append(row.line)
    rows = [
        (words(f"reason.{reason}"), words.series(lines), f"{len(lines):,}")
        for reason, lines in lines_by_reason.items()
    ]
    header = page.header("reason", "lines", "count")
    return page.table(words("table.left_out"), "left_out", header, rows, text_columns=2)


def _empty_cells_table(page: Page) -> Block:
    words = page.words
    medians = page.tables["zscore"].set_index("feature")["median"]
    rows = []
    for feature, lines in page.tables["missing_cells"].groupby("feature", sort=False)["line"]:
        filled_with = significant(medians[str(feature)])
        rows.append((feature, words.series(lines, limit=6), f"{len(lines):,}", filled_with))
    return page.table(
        words("table.missing_cells"),
        "missing_cells zscore",
        page.header("feature", "lines", "count", "filled_with"),
        rows,
        text_columns=2,
    )


def _class_balance(page: Page) -> Iterator[Block]:
    words = page.words
    train, test = page.records("class_balance")
    yield page.paragraph(words("text.balance", train=train.share, test=test.share))
    yield page.figure("folds")
    yield page.figure("class_balance")
    rows = [
        (words(f"part.{row.part}"), f"{row.rows:,}", f"{row.positives:,}", f"{row.share:.1%}")
        for row in (train, test)
    ]
    header = page.header("part", "rows", "positives", "share")
    yield page.table(words("table.class_balance"), "class_balance", header, rows)


def _distributions(page: Page) -> Iterator[Block]:
    words = page.words
    features = page.records("zscore")
    best = max(features, key=lambda row: row.auc_alone)
    yield page.paragraph(
        words("text.best_alone", feature=best.feature, auc=format_number(best.auc_alone))
    )
    yield page.figure("distributions")
    rows = [
        (
            row.feature,
            significant(row.mean),
            significant(row.sd),
            significant(row.median),
            format_number(row.auc_alone),
        )
        for row in features
    ]
    header = page.header("feature", "mean", "sd", "median", "auc_alone")
    yield page.table(words("table.zscore"), "zscore", header, rows)


def _categories(page: Page) -> Iterator[Block]:
    words = page.words
    categories = page.records("categories")
    if not categories:
        return
    yield page.paragraph(words("text.categories"))
    rows = [
        (
            row.feature,
            row.category or words("input.empty_category"),
            f"{row.rows:,}",
            f"{row.positives:,}",
            f"{row.positives / row.rows:.1%}",
        )
        for row in categories
    ]
    header = page.header("feature", "category", "rows", "positives", "share")
    yield page.table(
        words("table.categories"), "categories", header, rows, text_columns=2, limit=40
    )


def _correlations(page: Page) -> Iterator[Block]:
    words = page.words
    pairs = _strongest_correlations(page)
    if not pairs:
        yield page.figure("correlations")
        return
    strongest = pairs[0]
    value = format_number(strongest.correlation, 2)
    yield page.paragraph(
        words("text.correlation", feature=strongest.feature, other=strongest.other, value=value)
    )
    yield page.figure("correlations")
    rows = [(pair.feature, pair.other, format_number(pair.correlation, 2)) for pair in pairs]
    header = page.header("feature", "feature", "axis.correlation")
    yield page.table(words("table.correlations"), "correlations", header, rows, text_columns=2)


def _strongest_correlations(page: Page) -> list[Record]:
    pairs = page.tables["correlations"].dropna()
    strongest_first = pairs.sort_values("correlation", key=abs, ascending=False, kind="stable")
    return list(strongest_first.head(_CORRELATIONS_SHOWN).itertuples())
