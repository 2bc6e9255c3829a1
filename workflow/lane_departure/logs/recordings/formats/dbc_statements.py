"""Splits a DBC file into statements, and sorts them by the message that they describe.

A statement begins with a keyword. This is a message, one of its signals, and a note on that:

    BO_ 291 Lane: 8 Camera
     SG_ Quality : 0|2@1+ (1,0) [0|3] "" Gateway
    VAL_ 291 Quality 0 "None" 3 "High" ;

The number of a message (291) is its frame ID, with a flag in the highest bit if that is extended.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_KEYWORD = re.compile(r"\s*([A-Z]+(_[A-Z]+)*_|VERSION)(?=[\s:]|$)")
_COMMENT = re.compile(r'(?m)^\s*CM_ [^"\n]*"(\\"|[^"])*"\s*;')
# A note says more about one signal: its value names, that it is a float, or how it is multiplexed.
_NOTE = re.compile(r"(?:VAL_|SIG_VALTYPE_|SG_MUL_VAL_)\s+(?P<number>\d+)\s+(?P<signal>[^\s:]+)")
_VALUE_TABLE = re.compile(r"(?s)VAL_TABLE_\s+(?P<name>\w+)(?P<values>.*)")
_ZERO_FRACTION = re.compile(r'\.0+(?=\s+")')  # as in 3.0 "High"
_LONG_NAME = re.compile(
    r'BA_\s+"System\w+LongSymbol"\s+(?:BO_|SG_)\s+'
    r'(?P<number>\d+)\s*(?P<signal>\w*)\s*"(?P<long_name>\w+)"'
)
_SAYS_J1939 = re.compile(r'BA_(DEF_DEF_)?\s+"(ProtocolType|VFrameFormat)"\s+"J1939')
_FRAME_FORMATS = re.compile(r'BA_DEF_\s+BO_\s+"VFrameFormat"\s+ENUM(?P<names>.*)', re.DOTALL)
_FRAME_FORMAT = re.compile(r'BA_\s+"VFrameFormat"\s+BO_\s+(?P<number>\d+)\s+(?P<position>\d+)')


class Statement(NamedTuple):
    """One statement of a DBC file, with the number of the line on which it begins."""

    line: int
    text: str


class MessageStatements(NamedTuple):
    """The statement that opens a message, and those of its signals."""

    header: Statement
    signals: list[Statement]


@dataclass
class DbcContents:
    """The statements of one DBC file that matter for decoding."""

    messages: list[MessageStatements] = field(default_factory=list)
    notes: dict[tuple[int, str], list[Statement]] = field(default_factory=lambda: defaultdict(list))
    """The notes on each signal, by the number of its message and its name."""
    long_names: dict[tuple[int, str], str] = field(default_factory=dict)
    """The full form of each shortened name, by the same key. For a message, the name is ""."""
    is_j1939: bool = False
    """Whether the file as a whole is for J1939."""
    is_j1939_by_number: dict[int, bool] = field(default_factory=dict)
    """The same for the messages that have a frame format of their own."""


def read_contents(text: str) -> DbcContents:
    """Return the sorted statements of the DBC file with this `text`."""
    statements = list(_statements(_without_comments(text)))
    value_tables = _value_tables(statements)
    contents = DbcContents()
    for statement in statements:
        if statement.text.startswith("BO_ "):
            contents.messages.append(MessageStatements(statement, signals=[]))
            continue
        if statement.text.startswith("SG_ ") and contents.messages:
            contents.messages[-1].signals.append(statement)
            continue
        note = _NOTE.match(statement.text)
        if note:
            rest = _plain_values(statement.text[note.end() :], value_tables)
            key = (int(note["number"]), note["signal"])
            contents.notes[key].append(Statement(statement.line, note.group() + rest))
        renaming = _LONG_NAME.match(statement.text)
        if renaming:
            key = (int(renaming["number"]), renaming["signal"])
            contents.long_names[key] = renaming["long_name"]

    attributes = [statement.text for statement in statements if statement.text.startswith("BA_")]
    contents.is_j1939 = any(_SAYS_J1939.match(attribute) for attribute in attributes)
    contents.is_j1939_by_number = _j1939_by_number(attributes)
    return contents


def _without_comments(text: str) -> str:
    """Return the text with empty lines in place of its comments, which may quote anything."""
    return _COMMENT.sub(_only_line_ends, text)


def _only_line_ends(comment: re.Match[str]) -> str:
    return "\n" * comment.group().count("\n")


def _statements(text: str) -> Iterator[Statement]:
    """Yield each statement. It begins on a line with a keyword or `//`, and runs up to the next."""
    lines = re.split(r"\r\n|\r|\n", text)
    lines.append("END_")  # This made-up keyword ends the last statement.
    first_line = 1
    gathered: list[str] = []
    for number, line in enumerate(lines, start=1):
        if _KEYWORD.match(line) or line.lstrip().startswith("//"):
            # Whatever blank space follows the keyword becomes one space.
            keyword_and_rest = "\n".join(gathered).split(maxsplit=1)
            yield Statement(first_line, " ".join(keyword_and_rest).strip())
            first_line = number
            gathered = []
        gathered.append(line)


def _value_tables(statements: list[Statement]) -> dict[str, str]:
    """Return the text of each table of value names, by the table's name."""
    matches = (_VALUE_TABLE.match(statement.text) for statement in statements)
    return {table["name"]: table["values"] for table in matches if table}


def _plain_values(text: str, value_tables: dict[str, str]) -> str:
    """Return the end of a note with a table's values in place of its name, and 3 for 3.0."""
    values = value_tables.get(text.strip("; \n"), text)
    return _ZERO_FRACTION.sub("", values)


def _j1939_by_number(attributes: list[str]) -> dict[int, bool]:
    """Return for each message that states a frame format whether that is J1939's.

    One attribute lists the formats, and a message gives its format as a position in that list.
    """
    listings = (_FRAME_FORMATS.match(attribute) for attribute in attributes)
    quoted_names = "".join(listing["names"] for listing in listings if listing)
    formats = re.findall(r'"(.*?)"', quoted_names)
    is_j1939 = {}
    for attribute in attributes:
        stated = _FRAME_FORMAT.match(attribute)
        if stated and int(stated["position"]) < len(formats):
            is_j1939[int(stated["number"])] = formats[int(stated["position"])] == "J1939PG"
    return is_j1939
