"""What a log or a folder of logs holds, and a mapping to start from."""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from lane_departure.cli.channel_listing import Described, Description, describe
from lane_departure.cli.proposed_mapping import as_yaml, candidates, part_lines
from lane_departure.core.errors import InputError
from lane_departure.core.wording.words import Words
from lane_departure.logs.recordings.files import files_named, plan_logs
from lane_departure.logs.recordings.mapping import lacking
from lane_departure.logs.settings import DriveSettings, Part

_MOST_KINDS = 8


def inspect_log(path: Path, dbc_files: list[Path], words: Words, part: Part | None = None) -> str:
    """A folder shows the first file of each kind. Its own DBC files serve if none is given."""
    for file in (path, *dbc_files):
        if not file.exists():
            raise InputError("drives.error.not_a_file", file=str(file))
    kinds = {path.name: [path]}
    if path.is_dir():
        dbc_files = dbc_files or [f for f in files_named(path) if f.suffix.lower() == ".dbc"]
        kinds = _kinds_of_file(path)
    files = {}
    listings = []
    for pattern, paths in list(kinds.items())[:_MOST_KINDS]:
        title = words("drives.inspect.kind", file=paths[0], count=len(paths), pattern=pattern)
        try:
            files[pattern] = describe(paths[0], part or Part(), [(dbc, "") for dbc in dbc_files])
            listing = _listing(files[pattern].signals, words)
        except InputError as error:
            if len(kinds) == 1:
                raise
            listing = words.explain(error)
        listings.append(f"{title}\n{listing}" if path.is_dir() else listing)
    mapping = _mapping(path, files, len(kinds))
    return "\n\n".join([*listings, "\n".join([f"# {words('drives.inspect.starter')}", *mapping])])


def _kinds_of_file(folder: Path) -> dict[str, list[Path]]:
    """By a pattern for their names. If those are many, each extension is a kind."""
    logs = plan_logs(DriveSettings(logs=str(folder)), generated=[]).paths()
    by_name: dict[str, list[Path]] = {}
    by_extension: dict[str, list[Path]] = {}
    for log in logs:
        stem, dot, extension = log.name.partition(".")
        by_name.setdefault(re.sub(r"\d+", "*", stem) + dot + extension, []).append(log)
        by_extension.setdefault(
            f"*{''.join(log.suffixes[-1 - (log.suffix == '.gz') :])}", []
        ).append(log)
    return by_name if len(by_name) <= _MOST_KINDS else by_extension


def _listing(signals: list[Described], words: Words) -> str:
    """Of a DBC's signals, those that the log holds."""

    def values(signal: Described) -> str:
        low, _, high = signal.quantiles
        few = ", ".join(sorted(text[:24] for text in signal.values))
        return few or signal.sample or (f"{low:.6g} … {high:.6g}" if signal.count else "")

    shown = [s for s in signals if s.count or (len(signals) < 200 and not s.fault)]
    heads = [words(f"drives.inspect.{key}") for key in ("name", "unit", "count", "rate", "range")]
    table = pd.DataFrame([(s.name, s.unit, s.count, s.rate, values(s)) for s in shown], None, heads)
    if len({bus for signal in shown for bus in signal.buses}) > 1:
        table[words("drives.inspect.bus")] = [", ".join(signal.buses) for signal in shown]
    with pd.option_context("display.unicode.east_asian_width", True):
        lines = [table.to_string(index=False, na_rep="", float_format="{:.3g}".format)] * bool(
            shown
        )
    faults = [f"{s.name}: {words.explain(s.fault)}" for s in signals if s.fault]
    silent = len(signals) - len(shown) - len(faults)
    lines += [words("drives.inspect.silent", count=silent)] * bool(silent)
    return "\n".join(lines + faults[:10])


def _mapping(path: Path, files: dict[str, Description], kinds: int) -> Iterator[str]:
    yield from (f"logs: {as_yaml(path.as_posix())}", "log_format:")
    found = {pattern: candidates(file) for pattern, file in files.items()}
    if not found:
        return
    fullest = min(found, key=lambda pattern: len(lacking(set(found[pattern]))))
    absent = lacking(set(found[fullest]))
    # Further kinds of file are parts of each drive if they give what the fullest does not.
    parts = {fullest: found[fullest]}
    given = set(found[fullest])
    for pattern, own in found.items():
        new = own.keys() - given - {"time", "drive", "vehicle"}
        if new and (absent or lacking(set(own))):
            parts[pattern] = {q: own[q] for q in own if q in (*new, "time", "drive", "vehicle")}
            given |= new
    if len(parts) == 1:
        whole = [pattern for pattern in found if not lacking(set(found[pattern]))]
        if kinds > max(1, len(whole)):
            yield f"  files: {as_yaml(fullest if len(whole) < 2 else '*' + Path(fullest).suffix)}"
        yield from (f"  {line}" for line in part_lines(files[fullest], found[fullest], absent))
        return
    yield "  parts:"
    for pattern, own in parts.items():
        yield f"    - files: {as_yaml(pattern)}"
        lines = part_lines(files[pattern], own, lacking(given) if pattern == fullest else [])
        yield from (f"      {line}" for line in lines)
