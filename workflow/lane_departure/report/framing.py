"""What a modelling paper has around its results: the problem, assumptions, symbols and limits."""

from collections.abc import Iterator

from lane_departure.report.logs_in_brief import vehicle_widths
from lane_departure.report.opening import failed_check_names
from lane_departure.report.page import Block, Page, format_interval, format_number
from lane_departure.stored.choice import chosen_model

# Each symbol, by the wording key of its meaning.
_SYMBOLS = {"x": "x", "y": "y", "z": "z", "mean": "μ, σ", "p": "p", "ratio": "λ"}
_MANUAL_ADDRESS = "https://scikit-learn.org/stable/modules/generated/sklearn."
# The wording of the method cites these as references 2 to 7, so their order matters.
_MANUAL_PAGES = (
    "metrics.mutual_info_score",
    "linear_model.LogisticRegression",
    "svm.SVC",
    "tree.DecisionTreeClassifier",
    "neighbors.KNeighborsClassifier",
    "metrics.average_precision_score",
)


def what_was_done(page: Page) -> str:
    """Return the opening of the abstract, which names the models and gives the size of the data."""
    words = page.words
    dataset = page.record("dataset")
    models = words.series(words.prose(row.model) for row in page.records("models"))
    return words("article.done", models=models, rows=dataset.rows, features=dataset.feature_count)


def opening_sections(page: Page) -> Iterator[Block]:
    """Yield the sections on the problem, and on the assumptions and symbols."""
    yield page.heading("heading.problem", new_page=not page.record("dataset").from_logs)
    yield page.paragraph(_problem(page))
    yield page.heading("heading.assumptions")
    yield page.bullets(_assumptions(page))
    yield _symbols_table(page)


def _problem(page: Page) -> str:
    dataset = page.record("dataset")
    if dataset.from_logs:
        return page.words("article.problem_of_logs", horizon=page.record("log_summary").horizon)
    return page.words(
        "article.problem",
        column=dataset.label_column,
        rows=dataset.rows,
        features=dataset.feature_count,
        positives=dataset.positives,
    )


def _assumptions(page: Page) -> Iterator[str]:
    words = page.words
    dataset = page.record("dataset")
    if dataset.from_logs:
        summary = page.record("log_summary")
        yield words("article.assume.tracker", width=vehicle_widths(page.tables))
        yield words(f"article.assume.signal_{summary.signalled}")
    else:
        yield words("article.assume.labels")
    independent_units = "rows" if dataset.grouping in ("rows", "copies") else "groups"
    yield words(f"article.assume.{independent_units}")
    yield words("article.assume.alike")


def _symbols_table(page: Page) -> Block:
    words = page.words
    rows = [(symbol, words(f"article.symbol.{key}")) for key, symbol in _SYMBOLS.items()]
    header = page.header("symbol", "meaning")
    return page.table(words("table.symbols"), "", header, rows, text_columns=2, name="symbols")


def closing_sections(page: Page) -> Iterator[Block]:
    """Yield the section on strengths and limits, and the references."""
    words = page.words
    is_grouped = page.record("dataset").grouping != "rows"
    yield page.heading("heading.limits")
    yield page.paragraph(
        words("article.strengths"), words("article.strength_groups") if is_grouped else ""
    )
    yield _limits(page)
    yield page.heading("heading.references", numbered=False)
    yield page.references(_references(page))


def _limits(page: Page) -> Block:
    words = page.words
    model = chosen_model(page.tables["models"])
    auc = page.record("metrics", model=model, metric="auc", part="test")
    failed_checks = failed_check_names(page)
    return page.paragraph(
        words(
            "article.limit.size",
            rows=page.record("class_balance", part="test").rows,
            auc=format_number(auc.value),
            span=format_interval(auc.low, auc.high),
        ),
        words("article.limit.checks", checks=failed_checks) if failed_checks else "",
        words("article.limit.synthetic") if page.record("dataset").synthetic else "",
        words("article.limit.cause"),
    )


def _references(page: Page) -> Iterator[str]:
    yield page.words("article.paper")
    for full_name in _MANUAL_PAGES:
        name = full_name.split(".")[-1]
        yield page.words("article.manual", name=name, address=f"{_MANUAL_ADDRESS}{full_name}.html")
