"""How a model is evaluated, told with this run's own numbers."""

from collections.abc import Iterator

from lane_departure.modelling.models import MAJORITY
from lane_departure.modelling.selection import chosen_model
from lane_departure.report.findings import how_split
from lane_departure.report.formulas import piece
from lane_departure.report.page import Block, Page, number

_METRICS = {
    "accuracy": ("{TP} + {TN}", "{TP} + {FP} + {FN} + {TN}"),
    "precision": ("{TP}", "{TP} + {FP}"),
    "recall": ("{TP}", "{TP} + {FN}"),
    "f1": ("2 × {TP}", "2 × {TP} + {FP} + {FN}"),
}
_RARE = 0.01


def teaching(page: Page) -> Iterator[Block]:
    words, model = page.words, chosen_model(page.tables["models"])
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

    yield page.heading("teach.heading", new_page=not page.record("dataset").from_logs)
    yield page.paragraph(
        how_split(page), words("teach.parts", folds=page.tables["split"]["fold"].nunique())
    )
    yield page.figure("folds", mark="B")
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
    )
    for metric, fraction in _METRICS.items():
        yield page.paragraph(words(f"teach.{metric}"))
        yield filled_in(words(f"metric.{metric}"), *fraction, value(metric))
    yield page.paragraph(words("teach.roc", auc=number(value("auc"))))
    yield filled_in("FPR", "{FP}", "{FP} + {TN}", false_rate := cells.fp / (cells.fp + cells.tn))

    hits, false_alarms = _RARE * value("recall"), (1 - _RARE) * false_rate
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
    mean, error = piece("fraction", "1", f"{best.frames:,}"), piece("index", "e", "i")
    yield page.paragraph(page.words("teach.errors", frames=best.frames))
    yield page.formula(
        "MAE = ", mean, " Σ ", piece("absolute", [error]), f" = {number(best.mae)} m"
    )
    squares = [mean, " Σ ", piece("power", [error], "2")]
    yield page.formula("RMSE = ", piece("root", squares), f" = {number(best.rmse)} m")
