"""A recorder's channels, in their own units, signs and codes, to samples in ours."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.errors import InputError
from lane_departure.inputs.sheet import as_text
from lane_departure.logs.recordings.channels import CLOCK, Channel
from lane_departure.logs.recordings.conversion import in_si_units, marks_of
from lane_departure.logs.recordings.formats.recorders import Recorder
from lane_departure.logs.recordings.mapping import Mapping
from lane_departure.logs.recordings.mapping_evidence import MappingEvidence, setting_of
from lane_departure.logs.recordings.switches import any_on, keys_of, meaning_of, says_no_value
from lane_departure.logs.settings import Source
from lane_departure.logs.units import REFERENCE, UNITS

_PIECE_ROWS = 2_000_000
_NEVER_ZERO = ("left", "right", "lane_width", *REFERENCE)
Readings = tuple[Floats, Floats]
"""Times, and a value at each."""


def channel_samples(
    recorder: Recorder, mapping: Mapping, max_age: float, findings: MappingEvidence
) -> Iterator[pd.DataFrame]:
    """As `to_samples`. Quantities that share a clock share their rows."""
    file = recorder.head.file
    clock = mapping["time"][0]
    keys = [(str(s.column), s.sender) for sources in mapping.values() for s in sources]
    wanted = [key for key in dict.fromkeys(keys) if key[0] != CLOCK]
    channels = recorder.read(wanted, by_time=clock.column == CLOCK)
    found: dict[str, Readings] = {}
    labels: dict[str, Channel] = {}
    for quantity in mapping.keys() - {"time"}:
        parts = []
        for source in mapping[quantity]:
            channel = channels[str(source.column), source.sender]
            if quantity in ("drive", "vehicle"):
                labels[quantity] = channel
            elif UNITS.get(quantity):
                parts.append((channel.time, _measure(channel, quantity, source)))
            else:
                parts.append((channel.time, _switch(channel, quantity, source, file, findings)))
        if parts:
            found[quantity] = _combined(parts, max_age if UNITS.get(quantity) else None)
            findings.note_readings(quantity, mapping[quantity], file, found[quantity][1])
    own_clock = channels.get((str(clock.column), clock.sender))
    marks = marks_of(mapping) | {"start": np.nan if own_clock else recorder.start}
    line = 1
    for time, columns in _by_clock(dict(sorted(found.items()))):
        seconds = time
        if own_clock:  # A channel that holds the time serves those that were recorded with it.
            is_its_own = np.array_equal(own_clock.time, time)
            seconds = own_clock.numbers if is_its_own else np.full(len(time), np.nan)
        columns["time"] = in_si_units(seconds, "time", clock)
        is_other = columns.keys().isdisjoint(("left", "right", "offset"))
        for first in range(0, len(time), _PIECE_ROWS):
            rows = slice(first, first + _PIECE_ROWS)
            piece = marks | {name: values[rows] for name, values in columns.items()}
            piece |= {name: _label(channel, time[rows]) for name, channel in labels.items()}
            lines = pd.RangeIndex(line, line := line + len(time[rows]))
            yield pd.DataFrame(piece | {"of_other_signal": is_other}, lines, copy=False)


def _by_clock(found: dict[str, Readings]) -> Iterator[tuple[Floats, dict[str, Floats]]]:
    """A file without any reading still gives one row, so that its drive is accounted for."""
    found = {quantity: readings for quantity, readings in found.items() if len(readings[0])}
    if not found:
        yield np.array([np.nan]), {}
    while found:
        clock = next(iter(found.values()))[0]
        alike = [
            q for q, (time, _) in found.items() if time is clock or np.array_equal(time, clock)
        ]
        yield clock, {quantity: found.pop(quantity)[1] for quantity in alike}


def _measure(channel: Channel, quantity: str, source: Source) -> Floats:
    """A named value is a level of a confidence. Of any other quantity it is no measurement, unless
    it is a name for zero, such as `Standstill`."""
    raw = channel.numbers
    if source.missing:  # Scaled, or stored in 32 bits, a code is not exactly as typed.
        codes = pd.to_numeric(pd.Series(source.missing), errors="coerce").to_numpy(float)
        raw = np.where(np.isclose(raw[:, None], codes, rtol=2e-7, atol=0).any(axis=1), np.nan, raw)
    values = in_si_units(raw, quantity, source)
    if (names := channel.names) is None:
        return values
    titles = list(names.categories)
    is_listed = np.append(keys_of(titles).isin(keys_of(source.missing)), False)[names.codes]
    is_absent = np.array([*map(says_no_value, titles), False])[names.codes]
    is_word = np.append(pd.isna(pd.to_numeric(titles, errors="coerce")), False)[names.codes]
    if quantity.startswith("confidence"):  # A line that the camera cannot rate is not believed.
        values = np.where(is_absent | (is_word & (values > 1)), 0, values)
        return np.where(is_listed, np.nan, values)
    is_zero = (raw == 0) & ~is_absent & (quantity not in _NEVER_ZERO)
    return np.where(is_listed | (is_word & ~is_zero), np.nan, values)


def _switch(
    channel: Channel, quantity: str, source: Source, file: str, findings: MappingEvidence
) -> Floats:
    which, numbers = pd.factorize(channel.numbers, use_na_sentinel=False)
    texts = list(as_text(pd.Series(numbers)))
    declared = [] if channel.names is None else list(channel.names.categories)
    if channel.names is not None:
        which, pairs = pd.factorize(which * (len(declared) + 1) + channel.names.codes + 1)
        places, named = np.divmod(pairs, len(declared) + 1)
        texts = [declared[n - 1] if n else texts[p] for p, n in zip(places, named, strict=True)]
        numbers = numbers[places]
    meaning = meaning_of(texts, numbers, source, quantity)
    if meaning.unclear.any():
        first = int(meaning.unclear[which].argmax())
        where = {"file": file, "time": channel.time[first], "column": source.column}
        values = {"value": texts[which[first]], "values": sorted(filter(None, texts))}
        raise InputError(
            "drives.error.switch_value", setting=setting_of(quantity), **where, **values
        )
    findings.note_values(quantity, source, texts, meaning.sides, declared)
    return meaning.sides[which]


def _combined(parts: list[Readings], max_age: float | None) -> Readings:
    """Of measurements, the first that has a value no older than `max_age`. Of switches, any."""
    time = parts[0][0]
    values = [values for _, values in parts]
    if not all(own is time or np.array_equal(own, time) for own, _ in parts):
        time = np.unique(np.concatenate([own for own, _ in parts]))
        values = [_latest(*part, time, np.inf if max_age is None else max_age) for part in parts]
    if max_age is None:
        return time, any_on(values)
    first = values[0]
    for other in values[1:]:
        first = np.where(np.isnan(first), other, first)
    return time, first


def _latest(own: Floats, values: Floats, time: Floats, max_age: float) -> Floats:
    order = np.argsort(own, kind="stable")
    own = np.append(-np.inf, own[order])
    values = np.append(np.nan, values[order])
    latest = np.searchsorted(own, time, side="right") - 1
    return np.where(time - own[latest] <= max_age, values[latest], np.nan)


def _label(channel: Channel, time: Floats) -> "pd.Categorical[str]":
    """The drive or vehicle that was last named, or before that the first."""
    texts = as_text(pd.Series(channel.numbers))
    if channel.names is not None:
        texts = pd.Series(channel.names).astype("str").fillna(texts)
    known = (texts != "").to_numpy()
    latest = (np.searchsorted(channel.time[known], time, side="right") - 1).clip(min=0)
    return pd.Categorical(texts[known] if known.any() else [""]).take(latest)
