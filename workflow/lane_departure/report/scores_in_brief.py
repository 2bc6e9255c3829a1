"""What `predict` made of a table, in a few sentences for the terminal."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import pandas as pd

from lane_departure.core.wording.words import Words
from lane_departure.inputs.sheet import Sheet

# Finds each note in a text such as "new_category: road; filled: offset, speed" or "no_values".
_NOTE = re.compile(
    r"(?:^|; )([a-z_]+)"  # the kind of note,
    r"(?:: (.*?))?"  # the columns that it is about, if any,
    r"(?=; [a-z_]+: |$)"  # up to the next note or the end
)


def what_was_scored(
    sheet: Sheet, verdicts: pd.DataFrame, choice: Mapping[str, Any], words: Words
) -> list[str]:
    """Return a line with the count of positive verdicts, and a line for each kind of note.

    Args:
        sheet: The user's table that was scored.
        verdicts: A row for each of its rows. The second column is 1 for a positive verdict, and
            `prediction_note` says what was unusual about the row.
        choice: The study's `label_column`, and its `classes`, the negative one first.
        words: The wording in the user's language.
    """
    # The column is called `departure` or `positive`, so it is taken by its position.
    is_positive = verdicts.iloc[:, 1] == 1
    positive_class = choice["classes"][1]
    lines = [
        words(
            "run.scored",
            count=int(is_positive.sum()),
            rows=len(sheet.cells),
            file=sheet.file,
            column=choice["label_column"],
            positive=positive_class,
        )
    ]
    lines += _summarise_notes(verdicts["prediction_note"], words)
    if sheet.hidden_row_count:
        lines.append(words("input.hidden_rows", count=sheet.hidden_row_count))
    if sheet.guessed_encoding:
        lines.append(words("input.encoding", file=sheet.file, encoding=sheet.guessed_encoding))
    return lines


def _summarise_notes(notes: "pd.Series[str]", words: Words) -> list[str]:
    """Return a line for each kind of note, with how many rows and which columns it is about."""
    rows_by_kind = Counter[str]()
    columns_by_kind = defaultdict[str, list[str]](list)
    for text, row_count in notes.value_counts().items():
        for kind, columns in _NOTE.findall(str(text)):
            rows_by_kind[kind] += row_count
            columns_by_kind[kind] += columns.split(", ")
    lines = []
    for kind, row_count in rows_by_kind.items():
        distinct_columns = dict.fromkeys(columns_by_kind[kind])
        lines.append(words(f"run.{kind}", count=row_count, columns=words.series(distinct_columns)))
    return lines
