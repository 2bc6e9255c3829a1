"""The command `compare`: two results folders side by side."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from lane_departure.analysis.two_studies import side_by_side
from lane_departure.core.errors import InputError
from lane_departure.core.storage import StoredTables
from lane_departure.core.wording.catalogue import Words
from lane_departure.engine.study import Study
from lane_departure.report.page import NOTHING, estimate, number, share, span, with_interval
from lane_departure.report.reading import aligned
from lane_departure.settings import Settings
from lane_departure.warning.names import predictor_name


def language_of(folder: Path) -> str:
    return str(Study(folder).settings.get("language", "en"))


def compare(first: Path, second: Path, words: Words) -> str:
    studies = [
        StoredTables([*folder.glob("tables/*.csv"), *folder.glob("work/rows.parquet")])
        for folder in (first, second)
    ]
    for folder, study in zip((first, second), studies, strict=True):
        if not {"metrics", "models", "predictions", "dataset"} <= study.keys():
            raise InputError("error.no_study", path=str(folder))
    data = [study["dataset"].iloc[0] for study in studies]
    is_same_data = data[0]["sha256"] == data[1]["sha256"]
    sections = [
        f"A: {first}\nB: {second}",
        ""
        if is_same_data
        else words("compare.other_data", first=data[0]["file"], second=data[1]["file"]),
        _settings(first, second, words),
        _scores(side_by_side(*studies), words),
        _warnings(studies, words) if all("warnings" in study for study in studies) else "",
    ]
    return "\n\n".join(filter(None, sections))


def _settings(first: Path, second: Path, words: Words) -> str:
    defaults = Settings().model_dump(mode="json")
    one, other = (dict(_flat(defaults)) | dict(_flat(Study(f).settings)) for f in (first, second))
    rows = [
        (key, *(_shown(own.get(key)) for own in (one, other)))
        for key in sorted({*one, *other})
        if one.get(key) != other.get(key)
    ]
    return (
        aligned([(words("column.setting"), "A", "B"), *rows])
        if rows
        else words("compare.same_settings")
    )


def _flat(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _shown(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or NOTHING
    return json.dumps(value, ensure_ascii=False).replace('"', "")


def _scores(table: pd.DataFrame, words: Words) -> str:
    is_paired = table["p"].notna().any()
    rows: list[tuple[str, ...]] = [
        (
            words("column.model"),
            words("column.metric"),
            "A",
            "B",
            "B − A",
            words("compare.interval"),
            "p",
            "",
        )
    ]
    records: list[Any] = list(table.itertuples())
    for row in records:
        models = " → ".join(dict.fromkeys(map(words.model, (row.model, row.other))))
        verdict = "" if pd.isna(row.p) else words("text.distinct" if row.distinct else "text.alike")
        values = map(number, (row.first, row.second, row.difference))
        rows.append(
            (
                models,
                words(f"metric.{row.metric}"),
                *values,
                span(row.low, row.high),
                number(row.p),
                verdict,
            )
        )
    listing = aligned([row if is_paired else row[:5] for row in rows])
    return f"{listing}\n{words('compare.paired' if is_paired else 'compare.unpaired')}"


def _warnings(studies: list[StoredTables], words: Words) -> str:
    titles = (words(f"drives.column.{key}") for key in ("system", "timely", "rate_by_distance"))
    rows = [("", *titles)]
    for letter, study in zip("AB", studies, strict=True):
        shown: list[Any] = list(
            study["warnings"]
            .query("part == 'test' and (chosen == 1 or kind in ('logged', 'own'))")
            .itertuples()
        )
        for row in shown:
            rate = with_interval(*estimate(row, "false_alarms_per_100km"), 1)
            rows.append(
                (letter, predictor_name(row.model, words), share(*estimate(row, "timely")), rate)
            )
    return f"{aligned(rows)}\n{words('compare.warnings')}"
