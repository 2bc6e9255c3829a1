"""What a results folder holds: the settings that it was made with, and each file's receipt.

Snakemake remakes only what is asked for, and knows only the folders that it made from this working
folder. The receipts tell the rest: which files are outdated, and which the user has edited.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from lane_departure.core.checksums import checksum
from lane_departure.core.errors import InputError
from lane_departure.core.presentation import Presentation
from lane_departure.engine.receipts import Receipt, is_scratch, read_receipts, receipt_name
from lane_departure.engine.run import GENERATED, REPORTS, Run, recorded_settings
from lane_departure.settings import STAND_IN_SHA256, parse_settings

MANIFEST = "work/manifest.json"
SNAPSHOT, LOCK = "work/before", "work/lock"
FORMAT = 2
DATA = {"table", "logs", "simulate"}


def manifest_of(run: Run) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "settings": run.recorded,
        "settings_file": run.settings_file,
        "data": run.data_identity,
        "presentation": run.presentation,
        "batches": run.batches,
    }


class Study:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest: dict[str, Any] = {}
        with suppress(OSError, ValueError):
            self.manifest = json.loads((folder / MANIFEST).read_bytes())
        if "files" in self.manifest:
            self._migrate_format_1()
        if self.manifest.get("data") == [] and "simulate" not in self.manifest["settings"]:
            dataset = folder / "tables/dataset.csv"
            # Version 0.2 took whatever lay at the stand-in's path for the stand-in.
            if dataset.is_file() and STAND_IN_SHA256.encode() not in dataset.read_bytes():
                self.manifest["data"] = ["unknown"]
        self.settings: dict[str, Any] = self.manifest.get("settings", {})

    @cached_property
    def receipts(self) -> dict[str, Receipt]:
        return read_receipts(self.folder)

    def _migrate_format_1(self) -> None:
        """It recorded no bytes, so none of its files is known to be unedited."""
        for name, entry in self.manifest["files"].items():
            unknown = None if is_scratch(name) else ""
            self.receipts.setdefault(name, Receipt("", entry["inputs"], unknown))
        settings, report = self.manifest["settings"], self.folder / "report.html"
        if report.is_file() and b'<html lang="zh' in report.read_bytes()[:100]:
            settings["language"] = "zh"
        self.manifest = {"settings": recorded_settings(parse_settings(settings))}

    def files(self) -> Iterator[str]:
        """The name of every file in the places that the workflow writes to."""
        paths = [self.folder / name for name in REPORTS]
        paths += [path for name in GENERATED for path in (self.folder / name).rglob("*")]
        for path in filter(Path.is_file, paths):
            if not (name := path.relative_to(self.folder).as_posix()).startswith((SNAPSHOT, LOCK)):
                yield name

    def is_edited(self, name: str) -> bool:
        """Whether the file is not as the workflow left it. One without a receipt is the user's."""
        receipt = self.receipts.get(name)
        return receipt is None or receipt.sha256 not in (None, checksum(self.folder / name))

    def is_unfit_as_input(self, name: str) -> bool:
        """Nothing may be computed from a table that was edited, or saved again by Excel."""
        path, receipt = self.folder / name, self.folder / receipt_name(name)
        if name not in self.receipts or not receipt.is_file():
            return True
        saved_later = path.stat().st_mtime > receipt.stat().st_mtime + 1
        return path.parent.name in ("tables", "models") and saved_later and self.is_edited(name)

    def made_from(self, names: set[str]) -> set[str]:
        """These files, and all that were made from them, however indirectly."""
        found = set(names)
        while further := {
            name
            for name in self.receipts.keys() - found
            if not found.isdisjoint(self.receipts[name].inputs)
        }:
            found |= further
        return found

    def require_settings(self, run: Run) -> None:
        """Stops a command that leaves out a setting that the study was made with."""
        file_then = self.manifest.get("settings_file", run.settings_file)
        edited = {key for key, value in run.settings_file.items() if file_then.get(key) != value}
        given = {*run.recorded, *run.named, *edited}
        if any(run.recorded.get(key) != self.settings.get(key) for key in DATA & given):
            return  # The command names other data, and so begins another study.
        if left_out := [key for key in self.settings if key not in given]:
            typed = " ".join(_as_typed(key, self.settings[key]) for key in left_out)
            raise InputError("error.settings_forgotten", settings=typed, path=str(self.folder))


def restyled_files(run: Run) -> list[str]:
    """The paper's, LaTeX and SVG files, if they exist and only their style is to change."""
    study = Study(run.results)
    then, now = study.settings, run.recorded
    changed = {key for key in {*then, *now} if then.get(key) != now.get(key)}
    if (
        study.manifest.get("presentation") == run.presentation
        or not changed <= Presentation.model_fields.keys()
        or study.manifest.get("data") != run.data_identity
    ):
        return []
    extras = (
        name
        for name in study.receipts
        if name.startswith(("paper/", "latex/main.tex")) or ".svg" in name
    )
    return [(study.folder / name).as_posix() for name in extras]


def _as_typed(key: str, value: object) -> str:
    flow = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=10**6)
    text = f"{key}={value if isinstance(value, str) else flow.strip()[1:-1]}"
    return text if re.fullmatch(r"[\w=./\\:,+-]+", text) else f'"{text}"'
