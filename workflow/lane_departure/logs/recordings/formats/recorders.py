"""The channels of a file that a recorder wrote: MDF, or a CAN log with its DBC files."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from lane_departure.core.errors import InputError
from lane_departure.logs.recordings.channels import Channel, Listed, list_channels
from lane_departure.logs.recordings.formats.can_logs import CanLog, Frames
from lane_departure.logs.recordings.formats.can_signals import Decoder, listed_signal, wanted_ids
from lane_departure.logs.recordings.formats.dbc import DbcFiles, Definition, definitions
from lane_departure.logs.recordings.formats.detection import library_faults
from lane_departure.logs.recordings.formats.mdf import MdfFile, Place
from lane_departure.logs.settings import Part

Wanted = tuple[str, int | None]
"""A channel's name, and for J1939 its sender if one is chosen."""


class Recorder(ExitStack):
    """Opening it lists the channels. Only those that are asked for are read."""

    def __init__(self, path: Path, kind: str, part: Part, dbc_files: DbcFiles) -> None:
        super().__init__()
        self._path = path
        self._kind = kind
        self._buses = part.bus
        self.skipped: Counter[str] = Counter()
        """The lines and frames that gave no reading, by their fate."""
        self.start = np.nan
        """In s since 1970, if the channels' times count from a stated start. Known once read."""
        entries: list[tuple[Listed, Place | Definition]] = []
        with library_faults(path, kind):
            self._mdf = (
                self.enter_context(MdfFile(path, bool(dbc_files))) if kind == "MDF" else None
            )
            entries += self._mdf.listed() if self._mdf else []
            if not self._mdf or self._mdf.frame_groups:
                if not (dbc_files or entries):
                    raise InputError("drives.error.needs_dbc", file=path.name)
                signals = definitions(dbc_files, part.read.encoding)
                entries += [(listed_signal(signal), signal) for signal in signals]
        self.head = list_channels(path.name, [listed for listed, _ in entries])
        places = {id(listed): place for listed, place in entries}
        self.places = {name: places[id(listed)] for name, listed in self.head.listed.items()}

    def read(self, wanted: Sequence[Wanted], by_time: bool = True) -> dict[Wanted, Channel]:
        places = {key: self.places[key[0]] for key in wanted}
        signals = {key: place for key, place in places.items() if isinstance(place, Definition)}
        measured = {key: place for key, place in places.items() if isinstance(place, tuple)}
        channels: dict[Wanted, Channel] = {}
        with library_faults(self._path, self._kind):
            if self._mdf and measured:
                found = self._mdf.channels([*measured.values()], by_time)
                channels |= dict(zip(measured, found, strict=True))
                self.start = self._mdf.start
            if signals:
                decoder = self.decoder([*signals.values()])
                channels |= {key: decoder.channel(signals[key], key[1]) for key in signals}
                self.skipped += decoder.skipped
        return channels

    def decoder(self, signals: list[Definition]) -> Decoder:
        """With the frames that hold these signals."""
        return Decoder(self._path.name, self.frames(wanted_ids(signals)), self._buses)

    def frames(self, is_wanted: Callable[[int], bool]) -> Frames:
        with library_faults(self._path, self._kind):
            log = self._mdf or CanLog(self._path, self._kind, self.skipped)
            frames = log.frames(is_wanted)
        self.start = log.start
        return frames
