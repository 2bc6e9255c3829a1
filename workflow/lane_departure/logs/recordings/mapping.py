"""Which column of a log holds each quantity."""

import difflib
import re
from typing import TypeAlias

from lane_departure.core.errors import InputError
from lane_departure.inputs.column_names import name_says
from lane_departure.inputs.sheet import Sheet, name_key
from lane_departure.logs.recordings.channels import CLOCK, ChannelList
from lane_departure.logs.recordings.mapping_evidence import setting_of
from lane_departure.logs.settings import Part, Source
from lane_departure.logs.sides import SIDES, side_named
from lane_departure.logs.units import (
    ONLY_FOR_CHECKS,
    REFERENCE,
    UNITS,
    WARNING,
    split_unit,
    unit_name,
)

Mapping: TypeAlias = dict[str, list[Source]]
"""For each quantity that a log has, its columns under their exact names, with their units."""

QUANTITIES = ("drive", "vehicle", *UNITS)
LOGGED = f"{WARNING}logged"
_ALSO_CALLED = {
    "time": ("timestamp",),
    "latitude": ("lat", "gpslat"),
    "longitude": ("lon", "lng", "gpslon"),
    "distance": ("odometer",),
    LOGGED: ("warning",),
}


def find_sources(sheet: Sheet, part: Part) -> Mapping:
    """What the settings map, and beyond that whatever a column's name makes plain."""
    given = {quantity: getattr(part.columns, quantity) for quantity in QUANTITIES}
    given |= {
        WARNING + name: sources
        for name, sources in part.warnings.items()
        if any(
            _is_there(sheet, source.column) for source in sources
        )  # Drives may log other systems.
    }
    found: Mapping = {}
    for quantity, mapped in given.items():
        setting = f"log_format.{setting_of(quantity)}"
        found[quantity] = [
            source.model_copy(update={"column": find_column(sheet, source.column, setting)})
            for source in (
                [Source(column=mapped)] if isinstance(mapped, int | str) else mapped or []
            )
        ]
    taken = {source.column for sources in found.values() for source in sources}
    taken |= {sheet.find(name, "log_format.ignore") for name in part.ignore if sheet.has(name)}
    free = [name for name in sheet.names if name not in taken]
    by_offset = bool(found["offset"])
    for quantity in (*QUANTITIES, LOGGED):
        if not found.get(quantity) and not (by_offset and quantity in ("left", "right")):
            found[quantity] = [Source(column=name) for name in _by_name(sheet, free, quantity)]
    if found["left"] and found["right"]:
        found["offset"] = found["lane_width"] = []
    found |= {q: _with_sides(found[q]) for q in found if q == "turn_signal" or ":" in q}
    if not found["time"]:
        raise unmapped(sheet.file, ["time"], sheet.names)
    with_units = {q: [_with_unit(sheet, q, source) for source in found[q]] for q in found}
    return {q: sources for q, sources in with_units.items() if sources and all(sources)}  # type: ignore[misc]


def typed_columns(part: Part) -> dict[str, list[int | str]]:
    """The names and positions that the settings give for each measurement and switch."""
    given = {quantity: getattr(part.columns, quantity) for quantity in UNITS}
    given |= {WARNING + name: sources for name, sources in part.warnings.items()}
    return {quantity: [source.column for source in given[quantity]] for quantity in given}


def lacking(quantities: set[str]) -> list[str]:
    """What a drive needs, and these do not give."""
    lane = ["offset", "lane_width"] if "offset" in quantities else ["left", "right"]
    lane += [] if quantities.isdisjoint(REFERENCE) else REFERENCE
    return [quantity for quantity in (*lane, "speed") if quantity not in quantities]


def unmapped(file: str, absent: list[str], names: list[str]) -> InputError:
    return InputError("drives.error.unmapped", file=file, absent=absent, found=names)


def find_column(sheet: Sheet, column: int | str, setting: str) -> str:
    """The column with this name or, for a number, at this position."""
    # On the command line a position arrives as text.
    if isinstance(column, str) and (sheet.has(column) or not column.isdecimal()):
        if not sheet.has(column) and (near := near_names(column, sheet.names)):
            raise InputError(
                "drives.error.near_names", file=sheet.file, name=column, setting=setting, near=near
            )
        return sheet.find(column, setting)
    if not 1 <= int(column) <= len(sheet.names):
        raise InputError(
            "drives.error.no_position",
            file=sheet.file,
            setting=setting,
            position=column,
            count=len(sheet.names),
        )
    return sheet.names[int(column) - 1]


def near_names(wanted: str, names: list[str]) -> list[str]:
    by_key = {name.lower(): name for name in names}
    containing = [key for key in by_key if wanted.lower() in key]
    similar = difflib.get_close_matches(wanted.lower(), by_key, n=5, cutoff=0.55)
    return [by_key[key] for key in dict.fromkeys([*containing[:5], *similar])]


def stated_unit(sheet: Sheet, column: str) -> str:
    """From a row of units, the file's description of a channel, or the column's name."""
    return unit_name(sheet.units.get(column, "")) or split_unit(sheet.own_name(column))[1]


def _is_there(sheet: Sheet, column: int | str) -> bool:
    return isinstance(column, int) or column.isdecimal() or sheet.has(column)


def _with_sides(sources: list[Source]) -> list[Source]:
    """Columns such as `BlinkL` and `BlinkR`, if there are some for each side, are for that side."""
    names = {bit: name for name, bit in SIDES.items()}
    sides = [source.side or names.get(side_named(str(source.column))) for source in sources]
    if not set(SIDES) <= set(sides):
        return sources
    return [
        source.model_copy(update={"side": side})
        for source, side in zip(sources, sides, strict=True)
    ]


def _by_name(sheet: Sheet, free: list[str], quantity: str) -> list[str]:
    def plain(name: str) -> str:
        return re.sub(
            r"[_.-]", "", name_key(split_unit(sheet.own_name(name).removesuffix(" (2)"))[0])
        )

    spellings = [[quantity.replace("_", "")], _ALSO_CALLED.get(quantity, ())]
    guesses = [[name for name in free if plain(name) in spelling] for spelling in spellings]
    # These must not be passed over: lane changes would count as departures, or vehicles leak.
    if quantity == "time" and isinstance(sheet, ChannelList):
        return [CLOCK]
    if quantity == "turn_signal":
        return [name for name in free if name_says(sheet.own_name(name), quantity)]
    if quantity == LOGGED and not any(guesses):
        return [name for name in free if plain(name) in ("warningleft", "warningright")]
    if quantity in ("drive", "vehicle") and len(sheet.cells):
        named = [name for name in free if name_says(name, quantity)]
        guesses.append([n for n in named if sheet.cells[n].nunique() <= 1 + len(sheet.cells) / 10])
    names = next(filter(None, guesses), [])
    if len(names) > 1:
        raise InputError("drives.error.two_columns", file=sheet.file, name=quantity, found=names)
    return names


def _with_unit(sheet: Sheet, quantity: str, source: Source) -> Source | None:
    """The settings' unit, or else the file's. None for an optional column in an unknown one."""
    units = UNITS.get(quantity)
    unit = unit_name(source.unit or "") or stated_unit(sheet, str(source.column))
    if not units or (source.full_scale != 1 and not source.unit):
        return source
    is_clock = quantity == "time" and re.search(r"[:/]|utc|date|iso", unit)
    if unit and unit not in units and not is_clock:
        if quantity in ONLY_FOR_CHECKS:
            return None
        where = {"file": sheet.file, "column": source.column, "name": quantity}
        raise InputError("drives.error.file_unit", unit=unit, units=list(units), **where)
    return source.model_copy(update={"unit": unit if unit in units else None})
