"""Each column or channel of a recording, with its values, for `inspect`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.core.errors import InputError
from lane_departure.inputs.column_names import name_says
from lane_departure.inputs.sheet import Sheet
from lane_departure.logs.recordings.channels import Channel
from lane_departure.logs.recordings.conversion import seconds
from lane_departure.logs.recordings.formats.dbc import DbcFiles, Definition
from lane_departure.logs.recordings.formats.recorders import Recorder
from lane_departure.logs.recordings.mapping import stated_unit
from lane_departure.logs.recordings.reading import open_recording
from lane_departure.logs.settings import Part, Source
from lane_departure.logs.units import UNITS

FEW_VALUES = 8
_CHANNELS_AT_ONCE = 100


@dataclass(frozen=True)
class Described:
    name: str
    unit: str
    count: int = 0
    rate: float = np.nan
    quantiles: tuple[float, float, float] = (np.nan, np.nan, np.nan)
    """The least number, the median and the greatest."""
    step: float = np.nan
    """The typical rise from one number to the next."""
    values: Counter[str] = field(default_factory=Counter)
    """If they are few: each, by its name if it has one."""
    declared: tuple[str, ...] = ()
    """All names that the file has for its values."""
    sample: str = ""
    """The first and the last, if they are text."""
    buses: tuple[str, ...] = ()
    fault: InputError | None = None


@dataclass(frozen=True)
class Description:
    path: Path
    signals: list[Described]
    has_clock: bool
    """Whether each signal brings its own times."""
    dbc_files: DbcFiles = field(default_factory=list)
    """Those that decode it."""


def describe(path: Path, part: Part, dbc_files: DbcFiles) -> Description:
    recording = open_recording(path, part, dbc_files, streamed=False)
    if not isinstance(recording, Recorder):
        return Description(path, list(_columns(recording.head)), has_clock=False)
    with recording:
        try:
            measured = list(_measured(recording, by_time=True))
            has_clock = True
        except InputError:  # Some were recorded over distance.
            measured = [replace(s, rate=np.nan) for s in _measured(recording, by_time=False)]
            has_clock = not any("time" in signal.name.lower() for signal in measured)
        on_buses = list(_on_buses(recording))
    if by_bus := _bus_of_each(dbc_files, on_buses, recording):
        return describe(path, part, by_bus)
    return Description(path, measured + on_buses, has_clock, dbc_files if on_buses else [])


def _bus_of_each(files: DbcFiles, signals: list[Described], recorder: Recorder) -> DbcFiles:
    """If several files leave it open: for each, the bus that carries most of its signals."""
    if len(files) < 2 or files[0][1] or all(len(signal.buses) < 2 for signal in signals):
        return []
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for signal in signals:
        counts[getattr(recorder.places[signal.name], "file", "")].update(signal.buses)
    return [(path, bus) for path, _ in files for bus, _ in counts[path.name].most_common(1)]


def _columns(sheet: Sheet) -> Iterator[Described]:
    time = np.full(len(sheet.cells), np.nan)
    for name in [n for n in sheet.names if name_says(n, "order") or "time" in n.lower()][:1]:
        unit = stated_unit(sheet, name)
        with suppress(InputError):
            source = Source(column=name, unit=unit if unit in UNITS["time"] else None)
            time, _ = seconds(sheet, [source])
    for name in sheet.names:
        numbers, is_text = sheet.parse(name)
        names: Any = pd.Categorical(sheet.text(name).where(is_text)) if is_text.any() else None
        yield _described(name, stated_unit(sheet, name), Channel(time, numbers, names))


def _measured(recorder: Recorder, by_time: bool) -> Iterator[Described]:
    names = [name for name, place in recorder.places.items() if isinstance(place, tuple)]
    for first in range(0, len(names), _CHANNELS_AT_ONCE):
        wanted = [(name, None) for name in names[first : first + _CHANNELS_AT_ONCE]]
        for (name, _), channel in recorder.read(wanted, by_time).items():
            yield _described(name, stated_unit(recorder.head, name), channel)


def _on_buses(recorder: Recorder) -> Iterator[Described]:
    """A message that is on several buses is shown as it is on the first."""
    signals = {n: place for n, place in recorder.places.items() if isinstance(place, Definition)}
    if not signals:
        return
    decoder = recorder.decoder([signal for signal in signals.values() if not signal.fault])
    for name, signal in signals.items():
        unit = stated_unit(recorder.head, name)
        try:
            if signal.fault:
                raise signal.fault
            buses = tuple(decoder.buses_of(signal))
            channel = decoder.channel(signal, bus=buses[0] if buses else None)
            yield _described(name, unit, channel, buses)
        except InputError as fault:
            yield Described(name, unit, fault=fault)


def _described(name: str, unit: str, channel: Channel, buses: tuple[str, ...] = ()) -> Described:
    is_named = np.zeros(len(channel.time), bool) if channel.names is None else channel.names.notna()
    known = is_named | ~np.isnan(channel.numbers)
    numbers = channel.numbers[known & ~is_named]
    names = pd.Series([] if channel.names is None else channel.names).dropna().astype("str")
    values = Counter[str]()
    if len(pd.unique(numbers)) + names.nunique() <= FEW_VALUES:
        values.update({f"{n:.6g}": c for n, c in pd.Series(numbers).value_counts().items()})
        values.update({str(text): count for text, count in names.value_counts().items()})
    if values:  # All numbers count among few values, as the levels of a confidence do.
        numbers = channel.numbers[~np.isnan(channel.numbers)]
    low, middle, high = np.quantile(numbers, [0, 0.5, 1]) if len(numbers) else [np.nan] * 3
    sample = f"{names.iloc[0][:24]} … {names.iloc[-1][:24]}" if len(names) > len(numbers) else ""
    rate = 1 / _typical_step(channel.time[known])
    facts = int(known.sum()), rate, (low, middle, high), _typical_step(numbers)
    declared = () if channel.names is None or not values else tuple(channel.names.categories)
    return Described(name, unit, *facts, values, declared, sample, buses)


def _typical_step(values: Floats) -> float:
    steps = np.diff(values)
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else np.nan
