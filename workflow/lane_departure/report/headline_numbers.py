"""The headline numbers by name, as the report prints them."""

from lane_departure.report.page import Page, estimate, number, share
from lane_departure.stored.choice import chosen_model
from lane_departure.warning.system_names import predictor_name

_DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def headline_numbers(page: Page) -> dict[str, str]:
    """The names are letters alone, as LaTeX's macros need: `ldAuc`, `ldAucLow`, `ldSvmAuc`."""
    data = page.record("dataset")
    model = chosen_model(page.tables["models"])
    cells = page.record("confusion", model=model, part="test")
    counts = {"rows": data.rows, "positives": data.positives, "features": data.feature_count}
    counts |= {f"{row.part}_rows": row.rows for row in page.records("class_balance")}
    counts |= {cell: getattr(cells, cell) for cell in ("tp", "fp", "fn", "tn")}
    found = {name: f"{count:,}" for name, count in counts.items()}
    found["model"] = page.words.model(model)
    found["threshold"] = number(page.record("thresholds", model=model).threshold)
    for row in page.records("metrics", part="test"):
        for start in (f"{row.model}_", "") if row.model == model else (f"{row.model}_",):
            ends = {"": row.value, "_low": row.low, "_high": row.high}
            found |= {f"{start}{row.metric}{end}": number(ends[end]) for end in ends}
    for row in page.records("kind_metrics", model=model, part="test", metric="macro_f1"):
        found["macro_f1"] = number(row.value)
    found |= {f"pc_{row.component}": f"{row.explained:.1%}" for row in page.records("pca")[:2]}
    found["leading_features"] = page.words.series(page.answers("importance"))
    found["subset"] = page.words.series(page.answers("subset"))
    return {_macro(name): text for name, text in (found | _of_warnings(page)).items()}


def _of_warnings(page: Page) -> dict[str, str]:
    if "warnings" not in page.tables:
        return {}
    best = page.record("warnings", part="test", headline=1)
    found = {
        "system": predictor_name(page.record("warnings", chosen=1).model, page.words),
        "departures": f"{best.departures:,}",
        "false_alarms": f"{best.false_alarms:,}",
        "hours": number(best.hours, 1),
    }
    rates = {"false_alarms_per_hour": "", "false_alarms_per_100km": "false_alarms_per_hundred_km"}
    for column, name in ({"timely": "", "ratio": "", "lead": ""} | rates).items():
        for end, value in zip(("", "_low", "_high"), estimate(best, column), strict=True):
            found[(name or column) + end] = share(value) if column == "timely" else number(value, 2)
    return found


def _macro(name: str) -> str:
    spelt = "".join(f"_{_DIGITS[int(c)]}_" if c.isdigit() else c for c in name)
    return "ld" + "".join(word.capitalize() for word in spelt.split("_"))
