"""The headline numbers as the report prints them, each under the name of a LaTeX macro."""

from lane_departure.report.page import Page, estimate, format_number, format_share
from lane_departure.stored.choice import chosen_model
from lane_departure.warning.system_names import predictor_name

_DIGIT_NAMES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
# The estimates that are taken from the table `warnings`: each column, and the name that it gets.
_WARNING_ESTIMATES = {
    "timely": "timely",
    "ratio": "ratio",
    "lead": "lead",
    "false_alarms_per_hour": "false_alarms_per_hour",
    "false_alarms_per_100km": "false_alarms_per_hundred_km",
}


def headline_numbers(page: Page) -> dict[str, str]:
    """Return the text of each number by its macro's name, such as `ldAucLow` or `ldSvmAuc`."""
    model = chosen_model(page.tables["models"])
    numbers = _counts(page, model) | _model_scores(page, model) | _feature_findings(page)
    if "warnings" in page.tables:
        numbers |= _warning_scores(page)
    return {_macro_name(name): text for name, text in numbers.items()}


def _counts(page: Page, model: str) -> dict[str, str]:
    """Return the sizes of the data and of its parts, and the model's confusion matrix."""
    dataset = page.record("dataset")
    confusion = page.record("confusion", model=model, part="test")
    counts = {
        "rows": dataset.rows,
        "positives": dataset.positives,
        "features": dataset.feature_count,
    }
    counts |= {f"{row.part}_rows": row.rows for row in page.records("class_balance")}
    counts |= {"tp": confusion.tp, "fp": confusion.fp, "fn": confusion.fn, "tn": confusion.tn}
    return {name: f"{count:,}" for name, count in counts.items()}


def _model_scores(page: Page, chosen: str) -> dict[str, str]:
    """Return every model's test scores. Those of the `chosen` one also go without its name."""
    scores = {
        "model": page.words.model(chosen),
        "threshold": format_number(page.record("thresholds", model=chosen).threshold),
    }
    for row in page.records("metrics", part="test"):
        names = [f"{row.model}_{row.metric}"]
        if row.model == chosen:
            names.append(row.metric)
        for name in names:
            scores[name] = format_number(row.value)
            scores[f"{name}_low"] = format_number(row.low)
            scores[f"{name}_high"] = format_number(row.high)
    # There is such a row only if several values of the label are positive.
    for row in page.records("kind_metrics", model=chosen, part="test", metric="macro_f1"):
        scores["macro_f1"] = format_number(row.value)
    return scores


def _feature_findings(page: Page) -> dict[str, str]:
    findings = {f"pc_{row.component}": f"{row.explained:.1%}" for row in page.records("pca")[:2]}
    findings["leading_features"] = page.words.series(page.answers("importance"))
    findings["subset"] = page.words.series(page.answers("subset"))
    return findings


def _warning_scores(page: Page) -> dict[str, str]:
    headline = page.record("warnings", part="test", headline=1)
    scores = {
        "system": predictor_name(page.record("warnings", chosen=1).model, page.words),
        "departures": f"{headline.departures:,}",
        "false_alarms": f"{headline.false_alarms:,}",
        "hours": format_number(headline.hours, 1),
    }
    for column, name in _WARNING_ESTIMATES.items():
        for full_name, value in estimate(headline, column).columns(name).items():
            scores[full_name] = (
                format_share(value) if column == "timely" else format_number(value, 2)
            )
    return scores


def _macro_name(name: str) -> str:
    """Return a name in letters alone, as LaTeX's macros need: `f1_low` gives `ldFOneLow`."""
    spelt_out = "".join(
        f"_{_DIGIT_NAMES[int(character)]}_" if character.isdigit() else character
        for character in name
    )
    return "ld" + "".join(word.capitalize() for word in spelt_out.split("_"))
