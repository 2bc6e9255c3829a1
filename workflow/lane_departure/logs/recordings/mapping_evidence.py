"""What each file shows about the mapping, to be judged when all files have been read.

One drive may hold no warning, or no frame of a rare message. All drives together must.
"""

import difflib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.errors import InputError
from lane_departure.logs.recordings.channels import ChannelList
from lane_departure.logs.recordings.switches import keys_of
from lane_departure.logs.settings import Source
from lane_departure.logs.units import WARNING

_MOST_VALUES = 50


def setting_of(quantity: str) -> str:
    return quantity.replace(WARNING, "warnings.") if ":" in quantity else f"columns.{quantity}"


class MappingEvidence:
    def __init__(self) -> None:
        self._found: dict[tuple[str, str, str, str], None] = {}

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(list(self._found), columns=["quantity", "column", "fact", "value"])

    def _note(self, quantity: str, column: object, fact: str, values: Iterable[str]) -> None:
        self._found |= {(quantity, str(column), fact, value): None for value in values}

    def note_readings(
        self, quantity: str, sources: list[Source], file: str, values: Floats
    ) -> None:
        is_silent = np.isnan(values).all()
        fact, value = ("silent_in", file) if is_silent else ("heard", "")
        self._note(quantity, sources[0].column, fact, [value])

    def note_values(
        self,
        quantity: str,
        source: Source,
        texts: Sequence[str],
        sides: Floats,
        declared: Sequence[str] = (),
    ) -> None:
        """The distinct values of a switch, and all names that its file has for them."""
        if source.on_values and not source.off_values:
            off = [text for text, bits in zip(texts, sides, strict=True) if bits == 0]
            on = [text for text, bits in zip(texts, sides, strict=True) if bits > 0]
            facts = {"listed": source.on_values, "on": on, "off": off, "declared": declared}
            for fact, values in facts.items():
                self._note(
                    quantity, source.column, fact, values[: None if declared else _MOST_VALUES]
                )

    def note_choice(self, quantity: str, typed: object, head: ChannelList, chosen: str) -> None:
        """Which of several channels of one name a number in the mapping has picked."""
        name = head.own_name(chosen)
        alike = {n: e.place for n, e in head.listed.items() if e.spellings[0] == name and e.place}
        if len(set(alike.values())) > 1 and ("#" in str(typed) or str(typed).isdecimal()):
            rivals = set(alike.values()) - {alike[chosen]}
            self._note(quantity, typed, "chosen", [alike[chosen]])
            self._note(quantity, typed, "passed_over", rivals)
            self._note(quantity, typed, "called", alike)


def check_findings(table: pd.DataFrame) -> None:
    if table.empty:
        return
    heard = set(table["quantity"][table["fact"] == "heard"])
    for (quantity, column), rows in table.drop_duplicates().groupby(["quantity", "column"]):
        facts = rows.groupby("fact")["value"].agg(list).to_dict()
        where = {"column": column, "setting": setting_of(str(quantity))}
        if "silent_in" in facts and quantity not in heard:
            raise InputError("drives.error.silent_channel", files=facts["silent_in"], **where)
        if set(facts.get("chosen", ())) & set(facts.get("passed_over", ())):
            raise InputError("drives.error.group_order", names=facts["called"], **where)
        if "listed" in facts:
            _check_on_values(facts, where)


def _check_on_values(facts: dict[Any, list[str]], where: dict[str, object]) -> None:
    """A misspelt word would make a system look silent."""
    listed, on, off, declared = (facts.get(f, []) for f in ("listed", "on", "off", "declared"))
    possible = set(keys_of([*on, *declared]))
    off_keys = list(keys_of(off))
    if "true" in listed and possible & {"true", "on", "yes"}:  # YAML reads all three as true.
        possible.add("true")
    for value, key in zip(listed, keys_of(listed), strict=True):
        if key in possible or (_is_number(key) and (declared or all(map(_is_number, off_keys)))):
            continue
        if declared:
            raise InputError("drives.error.never_named", value=value, values=declared, **where)
        if (not on and len(off) > 1) or difflib.get_close_matches(key, off_keys, cutoff=0.75):
            values = sorted({*on, *off})
            raise InputError("drives.error.never_occurs", value=value, values=values, **where)


def _is_number(key: str) -> bool:
    return key.lstrip("-").replace(".", "", 1).isdecimal()
