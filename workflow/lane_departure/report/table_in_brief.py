"""What the terminal and the report say about how a table was read."""

from collections.abc import Mapping, Sequence

import pandas as pd

from lane_departure.core.arrays import Tables
from lane_departure.core.schema import TableSettings
from lane_departure.core.wording.words import Words
from lane_departure.inputs.columns import FEATURE_KINDS
from lane_departure.inputs.sheet import Sheet
from lane_departure.inputs.table import examine, roles_of
from lane_departure.report.page import text_width


def inspect_table(sheet: Sheet, settings: TableSettings, words: Words) -> str:
    """Each column's role and why, and whatever a run would ask."""
    tables, questions = examine(sheet, settings)
    if tables:
        roles = tables["columns"][["column", "role", "reason"]].to_numpy().tolist()
    else:
        roles = [(name, *role) for name, role in roles_of(sheet, questions.settings).items()]
    given = roles_of(sheet, settings)
    roles = [
        (name, role, "proposed" if why == "setting" != given[name].reason else why)
        for name, role, why in roles
    ]
    rows = [tuple(words.under("inspect.heading").values())]
    rows += [(name, words(f"role.{role}"), words(f"why.{why}")) for name, role, why in roles]
    if questions.asked:
        verdict = [words.explain(questions.as_error())]
    else:
        tables["dataset"] = tables["dataset"].assign(
            file=sheet.file, synthetic=False, from_logs=False
        )
        verdict = [*what_was_read(tables, words), words("inspect.ready")]
    return "\n".join([aligned(rows), "", *verdict])


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """As columns for a terminal, where a Chinese character is two wide."""
    widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]
    padded = (
        (cell + " " * (width - text_width(cell)) for cell, width in zip(row, widths, strict=True))
        for row in rows
    )
    return "\n".join("  ".join(cells).rstrip() for cells in padded)


def what_was_read(tables: Tables, words: Words) -> list[str]:
    """The account in a few lines, for the terminal."""
    data = tables["dataset"].iloc[0]
    columns = tables["columns"]
    words = Words.about(data, words.language)
    values = {str(key): value for key, value in data.items()}
    aside = [
        words("account.column", column=column, role=words(f"role.{role}"))
        for column, role in columns[["column", "role"]].to_numpy()
        if role not in (*FEATURE_KINDS, "label", "group", "not_listed")
    ]
    unlabelled = int((tables["left_out"]["reason"] == "no_label").sum())
    lines = [
        words("run.read", **values | {"file": data["file"] or words("run.simulated")}),
        data["synthetic"] and words("run.synthetic"),
        not data["from_logs"] and words("finding.label", column=data["label_column"], **values),
        words(f"run.grouping.{data['grouping']}", **values),
        aside and words("account.not_features", columns=words.series(aside, 8)),
        unlabelled and words("run.unlabelled", count=unlabelled),
        *reading_notices(tables, words),
    ]
    return [line for line in lines if line]


def reading_notices(tables: Mapping[str, pd.DataFrame], words: Words) -> list[str]:
    """What the user must be told about how the names were read, and can be shown."""
    data = tables["dataset"].iloc[0]
    columns = tables["columns"]
    illegible = list(columns.loc[~columns["legible"], "column"])
    notices = [
        data["encoding"] and words("input.encoding", file=data["file"], encoding=data["encoding"]),
        data["hidden_rows"] and words("input.hidden_rows", count=data["hidden_rows"]),
        illegible and words("input.illegible", columns=words.series(illegible)),
    ]
    return [notice for notice in notices if notice]
