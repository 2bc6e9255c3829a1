"""What a modelling paper has around its results: the problem, assumptions, symbols and limits."""

from collections.abc import Iterator

from lane_departure.report.opening import failed_check_names
from lane_departure.report.page import Block, Page, number, span
from lane_departure.stored.choice import chosen_model

_SYMBOLS = {"x": "x", "y": "y", "z": "z", "mean": "μ, σ", "p": "p", "ratio": "λ"}
_MANUAL = "https://scikit-learn.org/stable/modules/generated/sklearn."
# References 2 to 7, as the wording of the method cites them.
_PAGES = (
    "metrics.mutual_info_score",
    "linear_model.LogisticRegression",
    "svm.SVC",
    "tree.DecisionTreeClassifier",
    "neighbors.KNeighborsClassifier",
    "metrics.average_precision_score",
)


def what_was_done(page: Page) -> str:
    words = page.words
    data = page.record("dataset")
    models = words.series(words.prose(row.model) for row in page.records("models"))
    return words("article.done", models=models, rows=data.rows, features=data.feature_count)


def opening_sections(page: Page) -> Iterator[Block]:
    words = page.words
    data = page.record("dataset")
    yield page.heading("heading.problem", new_page=not data.from_logs)
    if data.from_logs:
        logs = page.record("log_summary")
        yield page.paragraph(words("article.problem_of_logs", horizon=logs.horizon))
        own = [words("article.assume.tracker", width=logs.vehicle_width)]
        own += [words(f"article.assume.signal_{logs.signalled}")]
    else:
        sizes = {"rows": data.rows, "features": data.feature_count, "positives": data.positives}
        yield page.paragraph(words("article.problem", column=data.label_column, **sizes))
        own = [words("article.assume.labels")]
    yield page.heading("heading.assumptions")
    independent = "rows" if data.grouping in ("rows", "copies") else "groups"
    yield page.bullets([*own, *(words(f"article.assume.{key}") for key in (independent, "alike"))])
    yield page.table(
        words("table.symbols"),
        "",
        page.columns("symbol", "meaning"),
        ((symbol, words(f"article.symbol.{key}")) for key, symbol in _SYMBOLS.items()),
        text_columns=2,
        name="symbols",
    )


def closing_sections(page: Page) -> Iterator[Block]:
    words = page.words
    data = page.record("dataset")
    model = chosen_model(page.tables["models"])
    auc = page.record("metrics", model=model, metric="auc", part="test")
    checks = failed_check_names(page)
    test = page.record("class_balance", part="test")
    yield page.heading("heading.limits")
    yield page.paragraph(
        words("article.strengths"),
        words("article.strength_groups") if data.grouping != "rows" else "",
    )
    yield page.paragraph(
        words(
            "article.limit.size",
            rows=test.rows,
            auc=number(auc.value),
            span=span(auc.low, auc.high),
        ),
        words("article.limit.checks", checks=checks) if checks else "",
        words("article.limit.synthetic") if data.synthetic else "",
        words("article.limit.cause"),
    )
    pages = [
        words("article.manual", name=name.rpartition(".")[2], address=f"{_MANUAL}{name}.html")
        for name in _PAGES
    ]
    yield page.heading("heading.references", numbered=False)
    yield page.references([words("article.paper"), *pages])
