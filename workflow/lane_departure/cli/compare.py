"""The command `compare`: two results folders side by side."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from lane_departure.analysis.two_studies import side_by_side
from lane_departure.core.errors import InputError
from lane_departure.core.wording.words import Words, flattened
from lane_departure.report.page import NOTHING, estimate, number, share, span, with_interval
from lane_departure.report.table_in_brief import aligned
from lane_departure.settings import Settings
from lane_departure.stored.study import Study
from lane_departure.warning.system_names import predictor_name

Tables = Mapping[str, pd.DataFrame]
_COMPARED = ("metrics", "models", "predictions", "dataset")


def language_of(folder: Path) -> str:
    with suppress(InputError, OSError):  # The comparison itself will say what is wrong.
        if Study(folder).manifest.presentation.get("language") == "zh":
            return "zh"
    return "en"


def compare(first: Path, second: Path, words: Words) -> str:
    stored = [Study(first), Study(second)]
    studies = [_tables_to_compare(study) for study in stored]
    # Format 1 has no checksums, so a table of the older study may still be wrong in any way.
    with min(stored, key=lambda study: study.manifest.format).refusing_damage("tables"):
        return _side_by_side(stored, studies, words)


def _side_by_side(stored: list[Study], studies: list[Tables], words: Words) -> str:
    data = [study["dataset"].iloc[0] for study in studies]
    is_same_data = data[0]["sha256"] == data[1]["sha256"]
    sections = [
        f"A: {stored[0].folder}\nB: {stored[1].folder}",
        ""
        if is_same_data
        else words("compare.other_data", first=data[0]["file"], second=data[1]["file"]),
        _settings(stored, words),
        _scores(side_by_side(*studies), words),
        _warnings(studies, words) if all("warnings" in study for study in studies) else "",
    ]
    return "\n\n".join(filter(None, sections))


def _tables_to_compare(study: Study) -> Tables:
    if not study.tables:
        raise InputError("error.no_study", path=str(study.folder))
    tables = {name: study.table(name, unedited=True) for name in _COMPARED}
    if "warnings" in study.tables:
        tables["warnings"] = study.table("warnings", unedited=True)
    with suppress(InputError):  # Without them there is no paired test, and the listing says so.
        if (rows := study.rows()) is not None:
            tables["rows"] = rows
    return tables


def _settings(studies: list[Study], words: Words) -> str:
    defaults = Settings().model_dump(mode="json")
    one, other = (dict(flattened(defaults)) | dict(flattened(s.manifest.settings)) for s in studies)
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


def _warnings(studies: list[Tables], words: Words) -> str:
    # Format 1 gave false alarms by the hour alone.
    by_distance = all("false_alarms_per_100km" in study["warnings"] for study in studies)
    column = "false_alarms_per_100km" if by_distance else "false_alarms_per_hour"
    unit = "rate_by_distance" if by_distance else "rate"
    titles = (words(f"drives.column.{key}") for key in ("system", "timely", unit))
    rows = [("", *titles)]
    for letter, study in zip("AB", studies, strict=True):
        shown: list[Any] = list(
            study["warnings"]
            .query("part == 'test' and (chosen == 1 or kind in ('logged', 'own'))")
            .itertuples()
        )
        for row in shown:
            rate = with_interval(*estimate(row, column), 1)
            rows.append(
                (letter, predictor_name(row.model, words), share(*estimate(row, "timely")), rate)
            )
    return f"{aligned(rows)}\n{words('compare.warnings')}"
