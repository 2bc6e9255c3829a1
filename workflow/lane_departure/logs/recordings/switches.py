"""What the values of a switch mean: a turn signal, a warning, or whether the lines are valid."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats, Mask
from lane_departure.inputs.number_cells import MISSING_WORDS
from lane_departure.inputs.sheet import value_keys
from lane_departure.logs.settings import Source
from lane_departure.logs.sides import BOTH, SIDES, side_named

_OFF = {"0", "off", "false", "no", "none", "inactive", "invalid", "nowarning", "aus", "inaktiv"}
_OFF |= {"关", "否", "无"}
_ON = {"-1", "1", "2", "3", "on", "true", "yes", "active", "valid", "ein", "aktiv", "开", "是"}
_ON |= {"left", "right", "l", "r", "both", "hazard", "warning", "左", "右", "左转", "右转"}
_NO_VALUE = re.compile(
    r"\b(sna|n/?a|init\w*|error|fault\w*|fail\w*|invalid|un(available|known|defined|used)|reserved"
    r"|not ?(available|valid|used|detected)|no ?(data\w*|value|signal|line|lane)"
    r"|fehler|ung(ü|ue)ltig|nicht verf\w+)\b|无效|不可用|故障|错误|未知|初始|保留"
)


def says_no_value(name: str) -> bool:
    """Whether a recorder's name for a value, such as `SNA` or `Error`, says that there is none."""
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return _NO_VALUE.search(words) is not None and not re.match(r"no (error|fault)|无[故错]", words)


def keys_of(values: Sequence[object]) -> "pd.Series[str]":
    """One spelling for each: `Warn_Left` is `warn left`, and `1.0` is `1`."""
    return value_keys(pd.Series([*map(str, values)], dtype="str")).str.replace("_", "")


class Meaning(NamedTuple):
    sides: Floats
    """The bits of the sides that it is on for, 0 if off, and NaN for no reading."""
    unclear: Mask


def meaning_of(texts: Sequence[str], numbers: Floats, source: Source, quantity: str) -> Meaning:
    """For distinct values, each given by its name or as written, and by its number if it has one.

    The settings may list either. If they list nothing, the text decides.
    """
    words = keys_of(texts)
    codes = keys_of(numbers.tolist())

    def among(values: Sequence[object]) -> Mask:
        listed = keys_of(values)
        return np.asarray(words.isin(listed) | (codes.isin(listed) & ~np.isnan(numbers)))

    lowest, highest = source.valid or (-np.inf, np.inf)
    on = among(source.on_values)
    off = among(source.off_values)
    if "true" in source.on_values:  # which is how YAML reads each of these
        on = on | words.isin({"true", "on", "yes"}).to_numpy()
    if "false" in source.off_values:
        off = off | words.isin({"false", "off", "no"}).to_numpy()
    is_failing = np.array([*map(says_no_value, texts)], dtype=bool) & ~on
    if quantity == "tracking":  # A tracker that reports a fault has no lines.
        off = off | is_failing
    if not source.off_values:
        off = off | (words.isin(_OFF).to_numpy() & ~on)
    absent = (words.isin(MISSING_WORDS).to_numpy() | is_failing) & ~off & ~on
    absent = absent | among(source.missing) | (numbers < lowest) | (numbers > highest)
    if not source.on_values:
        is_numbered = bool(source.valid) & ~np.isnan(numbers)
        off = off | (is_numbered & (numbers == 0))
        on = ~off & (words.isin(_ON).to_numpy() | is_numbered | bool(source.off_values))
    takes_the_rest = bool(source.on_values) != bool(source.off_values)
    sides = [SIDES.get(source.side or "", BOTH) if source.side else side_named(t) for t in texts]
    unclear = ~(absent | on | off | takes_the_rest)
    return Meaning(np.where(absent, np.nan, on * np.array(sides)), unclear)


def any_on(switches: list[Floats]) -> Floats:
    if len(switches) == 1:
        return switches[0]
    bits = np.bitwise_or.reduce(np.nan_to_num(switches).astype(np.int8))
    return np.where(np.isnan(switches).all(axis=0), np.nan, bits)
