"""DBC files. cantools parses each message alone, so a fault stops only what needs that message."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from lane_departure.core.errors import InputError
from lane_departure.inputs.text_files import text_bytes

_EXTENDED = 0x8000_0000
_LARGEST_STANDARD_ID = 0x7FF
_KEYWORD = re.compile(r"\s*([A-Z]+(_[A-Z]+)*_|VERSION)(?=[\s:]|$)")
_MESSAGE = re.compile(r"BO_\s+(\d+)\s+([^\s:]+)")
_SIGNAL = re.compile(r"SG_\s+([^\s:]+)\s*(\S*?)\s*:")
# These say more about one signal: its value names, that it is a float, and how it is multiplexed.
_ABOUT_SIGNAL = re.compile(r"(?:VAL_|SIG_VALTYPE_|SG_MUL_VAL_)\s+(\d+)\s+([^\s:]+)")
_BARE_FRACTION = re.compile(r"(?<=[(,\[|-])(?=\.\d)")  # as in (.25,-500)
_COMMENT = re.compile(r'(?m)^\s*CM_ [^"\n]*"(\\"|[^"])*"\s*;')
_VALUE_TABLE = re.compile(r"(?s)VAL_TABLE_\s+(\w+)(.*)")
_LONG_NAME = re.compile(r'BA_\s+"System\w+LongSymbol"\s+(?:BO_|SG_)\s+(\d+)\s*(\w*)\s*"(\w+)"')
_SAYS_J1939 = re.compile(r'BA_(DEF_DEF_)?\s+"(ProtocolType|VFrameFormat)"\s+"J1939')
_FRAME_FORMAT = re.compile(r'BA_\s+"VFrameFormat"\s+BO_\s+(\d+)\s+(\d+)')
_FRAME_FORMATS = re.compile(r'BA_DEF_\s+BO_\s+"VFrameFormat"\s+ENUM(.*)', re.DOTALL)


DbcFiles = list[tuple[Path, str]]
"""Each with the bus that it describes, or "" for any."""


class Statement(NamedTuple):
    line: int
    text: str


@dataclass(frozen=True)
class Definition:
    """One signal of one message."""

    file: str
    message: str
    name: str
    frame_id: int = 0
    is_extended: bool = False
    is_j1939: bool = False
    signal: Any = None
    """As cantools has it. None if it has a `fault`."""
    selectors: tuple[tuple[Any, list[int]], ...] = ()
    """The multiplexers that it depends on, each with the values for which it is sent."""
    fault: InputError | None = None
    bus: str = ""
    """If the settings give its file one."""


def definitions(files: DbcFiles, encoding: str | None) -> list[Definition]:
    """Of all these files. What two of them define alike counts once."""
    distinct: dict[object, Definition] = {}
    for path, bus in files:
        data, used, _ = text_bytes(path, encoding)
        for found in _definitions(path.name, data.decode(used).lstrip("\ufeff")):
            key = found.message, found.name, found.frame_id, repr(found.signal), bus
            distinct.setdefault(key, replace(found, bus=bus) if bus else found)
    return list(distinct.values())


@lru_cache(maxsize=16)  # A batch holds many logs with the same DBC.
def _definitions(file: str, text: str) -> list[Definition]:
    text = _COMMENT.sub(
        lambda comment: "\n" * comment[0].count("\n"), text
    )  # It may quote anything.
    statements = list(_statements(text))
    tables = {t[1]: t[2] for t in (_VALUE_TABLE.match(s.text) for s in statements) if t}
    messages: list[tuple[Statement, list[Statement]]] = []
    notes = defaultdict(list)
    long_names = {}
    for statement in statements:
        if statement.text.startswith("BO_ "):
            messages.append((statement, []))
        elif statement.text.startswith("SG_ ") and messages:
            messages[-1][1].append(statement)
        elif about := _ABOUT_SIGNAL.match(statement.text):
            rest = statement.text[about.end() :]  # It may name a table in place of its values.
            rest = re.sub(r'\.0+(?=\s+")', "", tables.get(rest.strip("; \n"), rest))
            notes[int(about[1]), about[2]].append(statement._replace(text=about[0] + rest))
        elif named := _LONG_NAME.match(statement.text):
            long_names[int(named[1]), named[2]] = named[3]
    if not messages:
        raise InputError("drives.error.not_a_dbc", file=file)
    is_j1939, by_message = _j1939(statements)
    found = []
    for header, signals in messages:
        head = _MESSAGE.match(header.text)
        number, message = (int(head[1]), head[2]) if head else (0, "")
        if message == "VECTOR__INDEPENDENT_SIG_MSG":  # signals that no message carries
            continue
        is_extended = number > _LARGEST_STANDARD_ID  # Many files leave the flag out.
        place = number & ~_EXTENDED, is_extended, is_extended and by_message.get(number, is_j1939)
        own_notes = {name: notes[number, name] for name in map(_name_of, signals)}
        common = Definition(file, long_names.get((number, ""), message), "", *place)
        for definition in _signals(common, header, signals, own_notes):
            name = long_names.get((number, definition.name), definition.name)
            found.append(replace(definition, name=name))
    return found


def _statements(text: str) -> Iterator[Statement]:
    """Each begins on a line with a keyword, and runs up to the next."""
    start = 1
    lines = list[str]()
    for number, line in enumerate([*re.split(r"\r\n|\r|\n", text), "END_"], start=1):
        if _KEYWORD.match(line) or line.lstrip().startswith("//"):
            yield Statement(start, " ".join("\n".join(lines).split(None, 1)).strip())
            start = number
            lines = []
        lines.append(line)


def _j1939(statements: list[Statement]) -> tuple[bool, dict[int, bool]]:
    """Whether the file as a whole is for J1939, and for single messages whether they are."""
    texts = [statement.text for statement in statements if statement.text.startswith("BA_")]
    listed = "".join(found[1] for found in map(_FRAME_FORMATS.match, texts) if found)
    formats = re.findall(r'"(.*?)"', listed)
    stated = ((int(found[1]), int(found[2])) for found in map(_FRAME_FORMAT.match, texts) if found)
    by_message = {number: formats[n] == "J1939PG" for number, n in stated if n < len(formats)}
    return any(map(_SAYS_J1939.match, texts)), by_message


def _name_of(signal: Statement) -> str:
    return re.split(r"[\s:]+", signal.text + " ")[1]


def _is_multiplexer(signal: Statement) -> bool:
    return bool((found := _SIGNAL.match(signal.text)) and found[2].endswith("M"))


def _signals(
    common: Definition,
    header: Statement,
    signals: list[Statement],
    notes: dict[str, list[Statement]],
) -> Iterator[Definition]:
    """All at once if they can be parsed so, and else each with only the multiplexers."""

    def parse(chosen: list[Statement]) -> dict[str, Definition]:
        about = [note for signal in chosen for note in notes[_name_of(signal)]]
        return _parse(common, header, chosen, about)

    try:
        yield from parse(signals).values()
    except InputError:
        for signal in signals:
            is_multiplexed = bool((found := _SIGNAL.match(signal.text)) and found[2])
            needed = [s for s in signals if s is signal or (is_multiplexed and _is_multiplexer(s))]
            try:
                yield parse(needed)[_name_of(signal)]
            except InputError as fault:
                yield replace(common, name=_name_of(signal), fault=fault)


def _parse(
    common: Definition, header: Statement, signals: list[Statement], notes: list[Statement]
) -> dict[str, Definition]:
    import cantools

    # cantools gets plain names and one frame ID, since it refuses many that real files have.
    plain = {_name_of(signal): f"s{place}" for place, signal in enumerate(signals)}

    def renamed(statement: Statement, words: int) -> Statement:
        """With plain names among its first words, on one line."""
        *first, rest = (statement.text.replace(":", " : ", 1 if words == 2 else 0) + " ;").split(
            None, words
        )
        text = " ".join([*(plain.get(word, word) for word in first), *rest[:-1].splitlines()])
        return statement._replace(text=text)

    lines = [header._replace(text=_MESSAGE.sub("BO_ 1 M", header.text.partition("\n")[0]))]
    for signal in (renamed(signal, 2) for signal in signals):
        text = re.sub(r'"[^"]*$', '" X', signal.text)  # The receivers are often left out.
        lines.append(signal._replace(text=_BARE_FRACTION.sub("0", text)))
    for note in notes:
        text = re.sub(r"\d+", "1", note.text, count=1).replace(":", " :", note.text[:3] == "SIG")
        text = renamed(note._replace(text=text), 4 if text.startswith("SG_MUL") else 3).text
        lines.append(note._replace(text=text.rstrip("; ") + ";"))
    try:
        source = "".join(f"{statement.text}\n" for statement in lines)
        database = cantools.database.load_string(source, "dbc", strict=False, sort_signals=None)
    except cantools.database.UnsupportedDatabaseFormatError as error:
        raise _fault(common.file, error.e_dbc, lines, [header, *signals, *notes]) from None
    parsed = {signal.name: signal for signal in database.messages[0].signals}
    if lost := [signal for signal in signals if plain[_name_of(signal)] not in parsed]:
        raise _fault(common.file, "Invalid syntax", lines, lost)
    return {
        name: replace(common, name=name, signal=parsed[key], selectors=_selectors(key, parsed))
        for name, key in plain.items()
    }


def _selectors(name: str, signals: dict[str, Any]) -> tuple[tuple[Any, list[int]], ...]:
    signal = signals[name]
    if not signal.multiplexer_ids or signal.multiplexer_signal in (name, None):
        return ()
    parent = signal.multiplexer_signal
    return (*_selectors(parent, signals), (signals[parent], signal.multiplexer_ids))


def _fault(file: str, cause: object, parsed: list[Statement], own: list[Statement]) -> InputError:
    """With the file's `own` line and text, in place of those that the parser saw."""
    place = re.search(r"(?s) at line (\d+), column.*", reason := str(cause))
    line = parsed[min(int(place[1]), len(parsed)) - 1].line if place else own[-1].line
    text = next((statement.text for statement in own if statement.line == line), "")
    where = {"file": file, "line": line, "text": " ".join(text.split())[:120]}
    return InputError(
        "drives.error.dbc_fault", reason=reason[: place.start() if place else 200], **where
    )
