"""The fitted logistic equation, with an example that can be followed by hand."""

from collections.abc import Iterator
from typing import Any

from lane_departure.report.evidence import category_features
from lane_departure.report.formulas import Formula, typed
from lane_departure.report.page import Block, Page, number

_MOST_TERMS = 12
_TERMS_IN_A_LINE = 4
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def equation(page: Page) -> Iterator[Block]:
    words = page.words
    intercepts = page.records("equation", term="intercept")
    if not intercepts:
        return
    terms = {
        row.kind: page.records("equation", term="feature", kind=row.kind) for row in intercepts
    }
    inputs = terms[intercepts[0].kind]
    score = page.record("equation", term="score").example
    is_single = len(terms) == 1
    is_short = len(inputs) <= _MOST_TERMS
    yield page.heading("heading.equation", level=2)
    yield page.paragraph(
        words("article.equation"),
        "" if is_single else words("article.equation_kinds", kinds=words.series(terms)),
        "" if is_short else words("article.equation_long", count=len(inputs)),
        words("article.equation_blind")
        if page.tables["importance"]["coefficient"].isna().all()
        else "",
    )
    for place, row in enumerate(intercepts if is_short else [], start=1):
        name = "t" if is_single else f"t_{{{place}}}"
        yield from (page.formula(*line) for line in _lines(name, row.coefficient, terms[row.kind]))
    if not is_single:
        slope, shift = (page.record("equation", term=t).coefficient for t in ("slope", "shift"))
        total = " + ".join(f"e^{{t_{{{place}}}}}" for place in range(1, len(terms) + 1))
        yield page.formula(*typed("t = "), _digits(slope), *typed(f" ln({total})"), _signed(shift))
    yield page.formula(*typed("p = frac{1}{1 + e^{−t}}"))
    titles = page.columns("coefficient") if is_single else [*terms]
    rows: list[list[str]] = [
        ["", words("article.intercept"), *(_digits(r.coefficient) for r in intercepts), ""]
    ]
    for place, row in enumerate(inputs):
        name = (
            words("article.is_category", feature=row.feature, category=row.category)
            if row.feature in category_features(page)
            else row.feature
        )
        coefficients = (_digits(own[place].coefficient) for own in terms.values())
        rows.append(
            [f"x{place + 1}".translate(_LOWERED), name, *coefficients, _digits(row.example)]
        )
    yield page.table(
        words("table.equation", score=number(score)),
        "equation",
        [*page.columns("symbol", "feature"), *titles, *page.columns("example")],
        rows,
        text_columns=2,
        limit=_MOST_TERMS + 1,
    )


def _lines(name: str, intercept: float, terms: list[Any]) -> Iterator[Formula]:
    line: Formula = [*typed(f"{name} = "), _digits(intercept)]
    for place, term in enumerate(terms, start=1):
        if place % _TERMS_IN_A_LINE == 0:
            yield line
            line = []
        line += [_signed(term.coefficient), *typed(f" x_{{{place}}}")]
    yield line


def _digits(value: float) -> str:
    """Six, since a large value times its coefficient may nearly cancel the intercept."""
    return f"{value + 0:.6g}".replace("-", "−")


def _signed(value: float) -> str:
    return f" {'−' if value < 0 else '+'} {_digits(abs(value))}"
