"""Tells what the values of a switch mean.

A switch is a turn signal, a warning, or the flag that says whether the lane lines are valid.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Mask
from lane_departure.inputs.number_cells import MISSING_WORDS
from lane_departure.inputs.sheet import value_keys
from lane_departure.logs.settings import Source
from lane_departure.logs.sides import SIDES, side_named

# YAML reads each of these words as a boolean, so the settings hold "true" or "false" in its place.
YAML_TRUE = {"true", "on", "yes"}
_YAML_FALSE = {"false", "off", "no"}

_OFF = {"0", "off", "false", "no", "none", "inactive", "invalid", "nowarning", "aus", "inaktiv"}
_OFF |= {"关", "否", "无"}
_ON = {"-1", "1", "2", "3", "on", "true", "yes", "active", "valid", "ein", "aktiv", "开", "是"}
_ON |= {"left", "right", "l", "r", "both", "hazard", "warning", "左", "右", "左转", "右转"}
_NO_VALUE = re.compile(
    r"\b(sna|n/?a|init\w*|error|fault\w*|fail\w*|invalid|un(available|known|defined|used)|reserved"
    r"|not ?(available|valid|used|detected)|no ?(data\w*|value|signal|line|lane)"
    r"|fehler|ung(ü|ue)ltig|nicht verf\w+)\b|无效|不可用|故障|错误|未知|初始|保留"
)
_NO_FAULT = re.compile(r"no (error|fault)|无[故错]")
_BETWEEN_WORDS = re.compile(r"_|(?<=[a-z])(?=[A-Z])")  # as in `not_valid` and `NotValid`


def says_no_value(name: str) -> bool:
    """Return whether a value's `name`, such as `SNA` or `Error`, says that there is no value."""
    words = _BETWEEN_WORDS.sub(" ", name).lower()
    return _NO_VALUE.search(words) is not None and not _NO_FAULT.match(words)


def keys_of(values: Sequence[object]) -> "pd.Series[str]":
    """Return a key for each of the `values`, by which different spellings compare as equal.

    `Warn_Left` and `warn left` have the same key, and so have `1.0` and `1`.
    """
    texts = pd.Series([str(value) for value in values], dtype="str")
    return value_keys(texts).str.replace("_", "")


class Meaning(NamedTuple):
    """The meaning of a switch's distinct values. Each array has an element for each value."""

    sides: Floats
    """The bits of the sides that it is on for, 0 if off, and NaN for no reading."""
    unclear: Mask
    """True if it could mean either on or off."""


class _Values:
    """The distinct values of a switch, which the settings may list by name or by number."""

    def __init__(self, texts: Sequence[str], numbers: Floats) -> None:
        self._text_keys = keys_of(texts)
        self._number_keys = keys_of(numbers.tolist())
        self.has_number = ~np.isnan(numbers)

    def spelt_as(self, keys: Collection[str]) -> Mask:
        """Return for each value whether its text has one of these keys."""
        return self._text_keys.isin(keys).to_numpy()

    def listed_in(self, setting: Sequence[object]) -> Mask:
        """Return for each value whether a setting lists its text or its number."""
        keys = keys_of(setting)
        by_text = self._text_keys.isin(keys)
        by_number = self._number_keys.isin(keys) & self.has_number
        return np.asarray(by_text | by_number)


def meaning_of(texts: Sequence[str], numbers: Floats, source: Source, quantity: str) -> Meaning:
    """Return what each distinct value of a switch means.

    The settings may list a value by its text or by its number. If they list nothing, the text
    decides.

    Args:
        texts: Each value by its name, or else as it is written.
        numbers: The number of each value, or NaN if it has none.
        quantity: What the switch is, such as "turn_signal" or "tracking".
    """
    values = _Values(texts, numbers)

    # First comes what the settings list.
    on = values.listed_in(source.on_values)
    off = values.listed_in(source.off_values)
    if "true" in source.on_values:
        on = on | values.spelt_as(YAML_TRUE)
    if "false" in source.off_values:
        off = off | values.spelt_as(_YAML_FALSE)

    # Then come the words that mean off by themselves.
    is_fault = np.array([says_no_value(text) for text in texts], dtype=bool) & ~on
    if quantity == "tracking":  # A tracker that reports a fault has no lines.
        off = off | is_fault
    if not source.off_values:
        off = off | (values.spelt_as(_OFF) & ~on)

    # The settings `missing` and `valid` overrule on and off, but a mere word does not.
    lowest, highest = source.valid or (-np.inf, np.inf)
    is_absent = (values.spelt_as(MISSING_WORDS) | is_fault) & ~off & ~on
    is_absent = is_absent | values.listed_in(source.missing)
    is_absent = is_absent | (numbers < lowest) | (numbers > highest)

    if not source.on_values:
        # Once a valid range is set, a number is off if it is 0, and on otherwise.
        goes_by_number = values.has_number & bool(source.valid)
        off = off | (goes_by_number & (numbers == 0))
        on = ~off if source.off_values else ~off & (values.spelt_as(_ON) | goes_by_number)

    # With just one of the two lists, every value that is not on it means the opposite.
    has_just_one_list = bool(source.on_values) != bool(source.off_values)
    is_clear = is_absent | on | off | has_just_one_list
    sides_if_on = [SIDES[source.side] if source.side else side_named(text) for text in texts]
    sides = np.where(on, sides_if_on, 0)
    return Meaning(sides=np.where(is_absent, np.nan, sides), unclear=~is_clear)


def any_on(switches: list[Floats]) -> Floats:
    """Return for each sample the bits of the sides that any of the `switches` is on for.

    Each switch holds such bits for the same samples. The result is NaN where none has a reading.
    """
    if len(switches) == 1:
        return switches[0]
    # The switches (1, 0, NaN) and (2, NaN, NaN) give (3, 0, NaN).
    bits = np.bitwise_or.reduce(np.nan_to_num(switches).astype(np.int8))
    has_no_reading = np.isnan(switches).all(axis=0)
    return np.where(has_no_reading, np.nan, bits)
