"""What `predict` made of a table, in a few sentences for the terminal."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

import pandas as pd

from lane_departure.core.wording.words import Words
from lane_departure.inputs.sheet import Sheet


def what_was_scored(
    sheet: Sheet, verdicts: pd.DataFrame, choice: Mapping[str, Any], words: Words
) -> list[str]:
    """Returns the count of verdicts, and a line for each kind of note."""
    column = choice["label_column"]
    positive = choice["classes"][1]
    count = int((verdicts.iloc[:, 1] == 1).sum())
    where = {"file": sheet.file, "column": column, "positive": positive}
    lines = [words("run.scored", count=count, rows=len(sheet.cells), **where)]
    counts = Counter[str]()
    columns = defaultdict[str, dict[str, None]](dict)
    for text, rows in verdicts["prediction_note"].value_counts().items():
        for note, names in re.findall(r"(?:^|; )([a-z_]+)(?:: (.*?))?(?=; [a-z_]+: |$)", str(text)):
            counts[note] += rows
            columns[note] |= dict.fromkeys(names.split(", "))
    lines += [words(f"run.{n}", count=counts[n], columns=words.series(columns[n])) for n in counts]
    if sheet.hidden:
        lines.append(words("input.hidden_rows", count=sheet.hidden))
    if sheet.guess:
        lines.append(words("input.encoding", file=sheet.file, encoding=sheet.guess))
    return lines
