"""What a results folder holds, and what a run would do to it.

Snakemake remakes only what is asked for, and knows only the folders that it made from this working
folder. The receipts tell the rest: which files a run outdates, and which are the user's.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from lane_departure.core.checksums import checksum
from lane_departure.core.errors import InputError
from lane_departure.core.presentation import Presentation
from lane_departure.engine.orders import Order
from lane_departure.engine.receipts import (
    Receipt,
    is_scratch,
    names_within,
    read_receipts,
    receipt_for,
    receipt_name,
)
from lane_departure.engine.run import Run
from lane_departure.settings import STAND_IN_SHA256, parse_settings

MANIFEST = "work/manifest.json"
FORMAT = 2
_DATA = {"table", "logs", "simulate"}
_LOOK = set(Presentation.model_fields)
_IN_A_LOOK = (".png", ".pdf", ".svg", ".html", ".docx", ".xlsx")


@dataclass(frozen=True)
class Plan:
    """Names are relative to the results folder."""

    made: set[str]
    """What the run's jobs will write."""
    stale: set[str]
    """What other data or settings outdate, whether or not the run makes it again."""
    precious: set[str]
    """Of both kinds, the existing files that the workflow could not make again."""
    manifest: dict[str, Any]


class Study:
    def __init__(self, run: Run) -> None:
        self.run, self.folder = run, run.results
        self.receipts = read_receipts(self.folder)
        path = self.folder / MANIFEST
        self.manifest = json.loads(path.read_bytes()) if path.is_file() else {}
        self.is_format_1 = "files" in self.manifest
        if self.is_format_1:
            self._migrate()
        if self.manifest.get("data") == [] and "simulate" not in self.manifest["settings"]:
            dataset = self.folder / "tables/dataset.csv"
            # Format 2 took whatever lay at the stand-in's path for the stand-in.
            if dataset.is_file() and STAND_IN_SHA256.encode() not in dataset.read_bytes():
                self.manifest["data"] = ["unknown"]
        self.settings: dict[str, Any] = self.manifest.get("settings", {})

    def _migrate(self) -> None:
        """Format 1 recorded no bytes, so none of its files is known to be unedited."""
        for name, entry in self.manifest["files"].items():
            unknown = None if is_scratch(name) else ""
            self.receipts.setdefault(name, Receipt("", "", entry["inputs"], unknown))
        settings, report = self.manifest["settings"], self.folder / "report.html"
        if report.is_file() and b'<html lang="zh' in report.read_bytes()[:100]:
            settings["language"] = "zh"
        self.manifest = {"settings": replace(self.run, settings=parse_settings(settings)).recorded}

    def is_outdated(self, path: Path, values: dict[str, Any]) -> bool:
        """Whether a job with these values must make this file again, though it exists."""
        name = path.relative_to(self.folder).as_posix()
        now, then = receipt_for(self.folder, values, []), self.receipts.get(name)
        if then is None or (then.values, then.code) != (now.values, now.code):
            return True
        # Nothing may be computed from a table that was edited, or saved again by Excel.
        is_source = path.parent.name in ("tables", "models")
        saved_later = path.stat().st_mtime > (self.folder / receipt_name(name)).stat().st_mtime + 1
        return is_source and saved_later and self._is_edited(name)

    def to_redraw(self, whole: bool) -> list[Path]:
        """The figures and reports to make again unasked, so that the folder stays of one piece."""
        then, now = dict(self.settings), dict(self.run.recorded)
        restyled = [then.pop(key, None) for key in _LOOK] != [now.pop(key, None) for key in _LOOK]
        restyled |= self.manifest.get("style") != self.run.look.get("style_checksum")
        restyled &= whole or _LOOK.isdisjoint(self._forgotten())
        if not (restyled or self.is_format_1) or then != now or self._is_other_data():
            return []
        paths = (self.folder / name for name in self.receipts if name.endswith(_IN_A_LOOK))
        return [path for path in paths if path.is_file()]

    def plan(
        self,
        planned: list[Order],
        current: list[Order],
        whole: bool,
        can_make: Callable[[Path], bool],
    ) -> Plan:
        """`whole` says that the run has no single target. `current` jobs need not run."""
        coming = {
            name: receipt_for(self.folder, order.values, order.inputs)
            for order in planned
            for name in names_within(self.folder, [*order.outputs, order.log])
        }
        stale = self._stale(coming, whole, can_make)
        stale -= {n for o in current for n in names_within(self.folder, [*o.outputs, o.log])}
        replaces = any(not is_scratch(name) and not _is_prediction(name) for name in stale)
        speaks = any("language" in order.values for order in planned)
        self._require_settings(whole, replaces, speaks)

        settings = self.run.recorded if whole or replaces else self.settings | self.run.recorded
        look = self.run.recorded if speaks else self.settings
        settings = {k: v for k, v in settings.items() if k not in _LOOK}
        settings |= {k: v for k, v in look.items() if k in _LOOK}
        manifest = {"format": FORMAT, "settings": settings, "data": self.run.data_identity}
        manifest["style"] = (
            self.run.look.get("style_checksum") if speaks else self.manifest.get("style")
        )
        lost_for_good = self.manifest.get("data") and self._is_other_data()
        precious = {
            name
            for name in coming.keys() | stale
            if (self.folder / name).is_file()
            if self._is_edited(name)
            or (name in stale and not is_scratch(name) and (lost_for_good or _is_prediction(name)))
        }
        return Plan(set(coming), stale, precious, manifest)

    def _stale(
        self, coming: dict[str, Receipt], whole: bool, can_make: Callable[[Path], bool]
    ) -> set[str]:
        # New code makes no number wrong, so it outdates nothing that the run leaves alone.
        stale = {
            name
            for name, then in self.receipts.items()
            if name in coming
            and (then.values, then.inputs) != (coming[name].values, coming[name].inputs)
        }
        if whole or not all(is_scratch(name) or _is_prediction(name) for name in stale):
            others = (name for name in self.receipts if not _is_prediction(name))
            stale |= {name for name in others if not can_make(self.folder / name)}
        while grown := {
            name
            for name in self.receipts.keys() - stale
            if not stale.isdisjoint(self.receipts[name].inputs)
        }:
            stale |= grown
        return stale

    def _is_edited(self, name: str) -> bool:
        """Whether the file is not as the workflow left it. One without a receipt is the user's."""
        receipt = self.receipts.get(name)
        return receipt is None or receipt.sha256 not in (None, checksum(self.folder / name))

    def _is_other_data(self) -> bool:
        return bool(self.manifest.get("data", self.run.data_identity) != self.run.data_identity)

    def _forgotten(self) -> list[str]:
        """The study's settings that this command neither gives nor sets back by name."""
        now, named = self.run.recorded, self.run.named
        if any(now.get(key) != self.settings.get(key) for key in _DATA & {*now, *named}):
            return []  # The command names other data, and so begins another study.
        return [key for key in self.settings if key not in now and key not in named]

    def _require_settings(self, whole: bool, replaces: bool, speaks: bool) -> None:
        """Stops a command that would undo the study by leaving out what it was made with."""
        forgotten = self._forgotten()
        loses_data = not {"table", "logs"}.isdisjoint(forgotten)
        loses_look = speaks and not _LOOK.isdisjoint(forgotten)
        if loses_data or (not whole and (loses_look or (replaces and forgotten))):
            typed = " ".join(_as_typed(key, self.settings[key]) for key in forgotten)
            raise InputError("error.settings_forgotten", settings=typed, path=str(self.folder))


def _is_prediction(name: str) -> bool:
    """Such files stay right, though only a run with the same `new` can make them."""
    return name.startswith(("predictions/", "work/checked/"))


def _as_typed(key: str, value: object) -> str:
    flow = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=10**6)
    text = f"{key}={value if isinstance(value, str) else flow.strip()[1:-1]}"
    return text if re.fullmatch(r"[\w=./\\:,+-]+", text) else f'"{text}"'
