"""The method: each formula, and how a model is evaluated, with this run's own numbers."""

from collections.abc import Iterator

from lane_departure.modelling.models import MAJORITY
from lane_departure.report.formulas import piece, typed
from lane_departure.report.opening import how_split
from lane_departure.report.page import Block, Page, number
from lane_departure.stored.choice import chosen_model

_METRICS = {
    "accuracy": ("{TP} + {TN}", "{TP} + {FP} + {FN} + {TN}"),
    "precision": ("{TP}", "{TP} + {FP}"),
    "recall": ("{TP}", "{TP} + {FN}"),
    "f1": ("2 × {TP}", "2 × {TP} + {FP} + {FN}"),
}
_RARE = 0.01
_FORMULAS = {
    "zscore": "z_{j} = frac{x_{j} − μ_{j}}{σ_{j}}",
    "pca": "R v_{k} = d_{k} v_{k},    PC_{k} = v_{k} · z",
    "information": "I = ∑_{b,y} P(b, y) ln frac{P(b, y)}{P(b) P(y)}",
    "logistic": "p = frac{1}{1 + e^{−(w_{0} + w · z)}}",
    "svm": "f(z) = a_{0} + ∑_{i} a_{i} K(z_{i}, z)",
    "tree": "G = 1 − ∑_{y} P(y)^{2}",
    "knn": "p = frac{1}{k} ∑_{i ∈ N(z)} y_{i}",
    "bayes": "P(y | z) ∝ P(y) ∏_{j} P(z_{j} | y)",
}
_KERNELS = {"rbf": "exp(−g abs{u − z}^{2})", "linear": "u · z", "poly": "(g u · z + 1)^{3}"}


def method(page: Page) -> Iterator[Block]:
    words = page.words
    folds = page.tables["split"]["fold"].nunique()
    yield page.heading("heading.method")
    yield page.heading("heading.preparing", level=2)
    yield page.paragraph(
        words("article.follows"), how_split(page), words("teach.parts", folds=folds)
    )
    for step in ("zscore", "pca", "information"):
        yield page.paragraph(words(f"method.{step}"))
        yield page.formula(*typed(_FORMULAS[step]))
    yield page.heading("heading.classifiers", level=2)
    yield from _models(page)
    yield page.heading("teach.heading", level=2)
    yield from _evaluation(page)


def _models(page: Page) -> Iterator[Block]:
    """Gini impurity is explained in any case, since a tree gives one measure of importance."""
    words = page.words
    trained = {row.model: row.parameters for row in page.records("models")}
    for model in filter(words.under("method").__contains__, trained | {"tree": ""}):
        yield page.paragraph(words(f"method.{model}"))
        formula = _FORMULAS.get(model)
        if model == "svm":
            kernel = next((name for name in _KERNELS if name in trained[model]), "rbf")
            formula = f"{formula},    K(u, z) = {_KERNELS[kernel]}"
        if formula:
            yield page.formula(*typed(formula))
    has_kinds = "kind_metrics" in page.tables and len(page.tables["kind_metrics"])
    yield page.paragraph(words("method.kinds") if has_kinds else "", words("method.calibration"))


def _evaluation(page: Page) -> Iterator[Block]:
    words = page.words
    model = chosen_model(page.tables["models"])
    cells = page.record("confusion", model=model, part="test")
    counts = {name.upper(): f"{getattr(cells, name):,}" for name in ("tp", "fp", "fn", "tn")}

    def value(metric: str, part: str = "test", of: str = model) -> float:
        return float(page.record("metrics", model=of, metric=metric, part=part).value)

    def filled_in(name: str, top: str, bottom: str, result: float) -> Block:
        general, with_numbers = (
            piece("fraction", top.format(**terms), bottom.format(**terms))
            for terms in ({key: key for key in counts}, counts)
        )
        return page.formula(f"{name} = ", general, " = ", with_numbers, f" = {number(result)}")

    yield page.paragraph(
        words("teach.matrix", threshold=number(page.record("thresholds", model=model).threshold))
    )
    yield page.table(
        words("teach.table", model=words.prose(model)),
        "confusion",
        [
            words("axis.true"),
            *(words("teach.said", name=words(f"class.{label}")) for label in (1, 0)),
        ],
        (
            (words(f"class.{label}"), *(words(f"teach.cell.{c}", count=counts[c]) for c in pair))
            for label, pair in ((1, ("TP", "FN")), (0, ("FP", "TN")))
        ),
        text_columns=3,
        name="confusion_matrix",
    )
    for metric, fraction in _METRICS.items():
        yield page.paragraph(words(f"teach.{metric}"))
        yield filled_in(words(f"metric.{metric}"), *fraction, value(metric))
    yield page.paragraph(words("teach.roc", auc=number(value("auc"))))
    yield filled_in("FPR", "{FP}", "{FP} + {TN}", false_rate := cells.fp / (cells.fp + cells.tn))

    yield page.paragraph(words("teach.average_precision", value=number(value("average_precision"))))

    hits = _RARE * value("recall")
    false_alarms = (1 - _RARE) * false_rate
    yield page.paragraph(
        words(
            "teach.baseline",
            value=number(value("accuracy", of=MAJORITY)),
            own=number(value("accuracy")),
        ),
        words(
            "teach.rare",
            share=_RARE,
            silent=number(1 - _RARE),
            own=number(hits + 1 - _RARE - false_alarms),
            recall=value("recall"),
        )
        if not page.record("checks", check="imbalance").found
        else words("teach.rare_here"),
    )
    yield page.paragraph(
        words(
            "teach.overfitting",
            model=words.prose(model),
            train=number(page.record("models", model=model).train_auc),
            validation=number(value("auc", "validation")),
            test=number(value("auc")),
        )
    )
    if page.record("dataset").from_logs:
        yield from _errors(page)


def _errors(page: Page) -> Iterator[Block]:
    best = page.record("forecast", part="test", chosen=1)
    mean = piece("fraction", "1", f"{best.frames:,}")
    error = piece("index", "e", "i")
    yield page.paragraph(page.words("teach.errors", frames=best.frames))
    yield page.formula(
        "MAE = ", mean, " Σ ", piece("absolute", [error]), f" = {number(best.mae)} m"
    )
    squares = [mean, " Σ ", piece("power", [error], "2")]
    yield page.formula("RMSE = ", piece("root", squares), f" = {number(best.rmse)} m")
