"""The command `lane-departure`: the packaged workflow, run in the current folder."""

import argparse
import json
import os
import re
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lane_departure import __version__
from lane_departure.core.errors import InputError, plain_os_errors
from lane_departure.core.wording.words import LANGUAGES, Words

_PACKAGE = Path(__file__).resolve().parents[1]
_STARTER = ("config/*.yaml", "config/README*.md", "profiles/slurm/*.yaml")
_USAGE = """\
usage: lane-departure [TARGET ...] [--config KEY=VALUE ...] [any option of Snakemake]
       lane-departure init
       lane-departure inspect PATH [--config KEY=VALUE ...] [--dbc FILE ...] [--language zh]
       lane-departure compare RESULTS RESULTS [--language zh]

With no arguments, writes results/report.html for the table in config/config.yaml, or for a
synthetic one. `init` writes a starter config, `inspect` lists what a table or log holds, and
`compare` sets two studies side by side. `snakemake --help` lists Snakemake's options.
Unlike `snakemake`, it also takes `--cores` without a number, and keys such as costs.miss=10."""


def workflow_root() -> Path:
    """The checkout that holds this library or, in an installed wheel, the bundled copy."""
    checkout = _PACKAGE.parents[1]
    return (
        checkout
        if _PACKAGE.parent.name == "workflow"
        else _PACKAGE.with_name("lane_departure_bundle")
    )


def init(folder: Path) -> None:
    root = workflow_root()
    for source in sorted(path for pattern in _STARTER for path in root.glob(pattern)):
        name = source.relative_to(root)
        if name.name == "claims.yaml":  # Data of the workflow, not a setting.
            continue
        if (folder / name).exists():
            print(f"Kept {name}")
        else:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / name)
            print(f"Wrote {name}")


def inspect(arguments: list[str]) -> None:
    from lane_departure.cli.inspect_file import inspect_file

    parser = argparse.ArgumentParser("lane-departure inspect")
    parser.add_argument("file", type=Path, help="a table, a drive log or a folder of logs")
    parser.add_argument("--config", nargs="+", default=[], metavar="KEY=VALUE")
    parser.add_argument(
        "--dbc", type=Path, nargs="+", action="extend", default=[], help="for CAN logs"
    )
    parser.add_argument("--language", choices=LANGUAGES, default="en")
    options = parser.parse_args(arguments)
    sys.unraisablehook = lambda _: None  # asammdf fails again as it lets go of a damaged file
    _answer(partial(inspect_file, options.file, options.config, options.dbc), options.language)


def compare(arguments: list[str]) -> None:
    from lane_departure.cli import compare as comparison

    parser = argparse.ArgumentParser("lane-departure compare")
    parser.add_argument("folders", type=Path, nargs=2, metavar="RESULTS")
    parser.add_argument("--language", choices=LANGUAGES, help="unset: that of the first")
    options = parser.parse_args(arguments)
    first, second = (folder.expanduser() for folder in options.folders)
    _answer(
        partial(comparison.compare, first, second),
        options.language or comparison.language_of(first),
    )


def _answer(command: Callable[[Words], str], language: str) -> None:
    words = Words(language)
    try:
        with plain_os_errors():
            listing = command(words).replace("−", "-").replace("\u00a0", " ")
    except InputError as error:
        sys.exit(words.explain(error))
    try:  # A console on Windows may lack a character of a column's name.
        encoding = sys.stdout.encoding
        print(listing.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except OSError:  # The reader has gone, as `head` does. Python would flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def as_snakemake_spells(arguments: list[str]) -> list[str]:
    """`--cores` alone means all, and `costs.miss=10` means `costs={miss: 10}`."""
    spelt = []
    option = ""
    for argument, following in zip(arguments, [*arguments[1:], ""], strict=False):
        option = argument if argument.startswith("-") else option
        dotted = re.fullmatch(r"(\w+)\.([\w.]+)=(.*)", argument, re.DOTALL)
        if dotted and option in ("--config", "-C"):
            section, keys, value = dotted.groups()
            nested = (
                value if value.startswith(("[", "{")) else json.dumps(value, ensure_ascii=False)
            )
            for key in reversed(keys.split(".")):
                nested = f"{{{key}: {nested}}}"
            argument = f"{section}={nested}"
        spelt.append(argument)
        if argument in ("--cores", "-c") and not re.fullmatch(r"\d+|all", following):
            spelt.append("all")
    return spelt


def main() -> None:
    arguments = sys.argv[1:]
    if arguments == ["init"]:
        init(Path.cwd())
    elif arguments[:1] == ["inspect"]:
        inspect(arguments[1:])
    elif arguments[:1] == ["compare"]:
        compare(arguments[1:])
    elif arguments == ["--version"]:
        print(__version__)
    elif arguments in (["-h"], ["--help"]):
        print(_USAGE)
    else:
        from snakemake.cli import main as snakemake

        snakemake(
            ["--snakefile", str(workflow_root() / "Snakefile"), *as_snakemake_spells(arguments)]
        )
