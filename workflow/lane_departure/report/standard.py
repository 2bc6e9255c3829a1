"""What the report and the terminal say about the regulation."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import pandas as pd

from lane_departure.core.wording.words import Words
from lane_departure.logs.settings import Standard
from lane_departure.report.page import NOTHING, Block, Page, number
from lane_departure.warning.system_names import UNTUNED, predictor_name

_VERDICTS = ["passed", "failed", "not_judged", "out_of_scope"]


def standard_in_brief(
    tables: Mapping[str, pd.DataFrame], trained: bool, standard: Standard, words: Words
) -> list[str]:
    """For the terminal. Systems with the same counts are named together."""
    alike = defaultdict(list)
    for model, counts in _counts(tables["standard"]).iterrows():
        alike[tuple(counts)].append(predictor_name(str(model), words))
    results = [
        words(
            "drives.run.verdicts",
            systems=words.series(names),
            total=sum(counts[:3]),
            **dict(zip(_VERDICTS, counts, strict=True)),
        )
        for counts, names in alike.items()
    ]
    return [
        words("drives.run.standard", margin=number(standard.margin, 2))
        if results
        else words("drives.run.no_approaches"),
        *(f"  {result}" for result in results),
        words.sentences(_coverage(tables["standard_coverage"], words), _no_approval(tables, words)),
        *([] if trained else [words("drives.run.logged_only")]),
    ]


def standard_section(page: Page) -> Iterator[Block]:
    words = page.words
    standard = Standard(**page.settings["standard"])
    table = page.tables["standard"]
    drifts = page.tables["drift_test"]
    (slow, fast), (gentle, steep) = standard.speeds, standard.drifts
    scope = {"slow": slow, "fast": fast, "gentle": gentle, "steep": steep}
    yield page.heading("drives.heading.standard")
    yield page.paragraph(
        words("drives.text.standard", margin=number(standard.margin, 2), **scope),
        words("drives.text.regulation") if standard == Standard() else "",
    )
    yield page.notice(_no_approval(page.tables, words))
    yield page.table(
        words("drives.table.standard"),
        "standard",
        page.columns(*(f"drives.column.{key}" for key in ("system", *_VERDICTS))),
        (
            (predictor_name(str(model), words), *(f"{count:,}" for count in counts))
            for model, counts in _counts(table).iterrows()
        ),
    )
    yield page.figure("standard")
    yield page.paragraph(_coverage(page.tables["standard_coverage"], words))
    logged = {row.model for row in page.records("warnings") if row.kind in UNTUNED}
    shown = logged or {page.record("warnings", chosen=1).model}
    titles = ("system", "side", "runs", "speeds", "drifts", "test_runs", "test_drifts")
    yield page.table(
        words("drives.table.coverage"),
        "standard_coverage",
        page.columns(*(f"drives.column.{key}" for key in titles)),
        (
            (
                predictor_name(row.model, words),
                words(f"drives.events.side_{row.side}"),
                row.runs,
                _range(row.slowest, row.fastest, 0),
                _range(row.gentlest, row.steepest, 2),
                row.test_runs,
                row.test_drifts,
            )
            for row in page.records("standard_coverage")
            if row.model in shown
        ),
        text_columns=2,
    )
    yield page.table(
        words("drives.table.drift_test"),
        "drift_test",
        page.columns(*(f"drives.column.{key}" for key in ("system", "passed", "least_margin"))),
        (
            (
                predictor_name(str(model), words),
                f"{of_model['passed'].sum()} / {len(of_model)}",
                number(of_model["margin_at_onset"].min(), 2),
            )
            for model, of_model in drifts.groupby("model", sort=False)
        ),
    )


def _no_approval(tables: Mapping[str, pd.DataFrame], words: Words) -> str:
    has_reference = tables["log_summary"]["reference_seconds"].notna().any()
    return words(f"drives.text.no_approval{'_reference' * bool(has_reference)}")


def _counts(table: pd.DataFrame) -> pd.DataFrame:
    verdicts = pd.DataFrame({verdict: table["verdict"] == verdict for verdict in _VERDICTS})
    return verdicts.groupby(table["model"], sort=False).sum()


def _coverage(table: pd.DataFrame, words: Words) -> str:
    lacking = table[table["covered"] == 0]
    if lacking.empty:
        return words("drives.text.covered") if len(table) else ""
    sides = [words(f"drives.events.side_{side}") for side in sorted(set(lacking["side"]))]
    return words("drives.text.not_covered", sides=words.series(sides))


def _range(low: float, high: float, digits: int) -> str:
    return NOTHING if pd.isna(low) else f"{number(low, digits)} … {number(high, digits)}"
