"""One invocation: its settings, and the files that they point to."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lane_departure.drives.settings import DriveSettings
from lane_departure.errors import PROBLEM_FILE
from lane_departure.inputs.checksums import checksum
from lane_departure.schema import TableSettings
from lane_departure.settings import STAND_IN, Settings

GENERATED = ("tables", "figures", "models", "paper", "predictions", "work", "logs")
# These change no model and no threshold.
PRESENTATION = {"results", "new", "language", "paper", "bins", "synthetic", "batch_megabytes"}


@dataclass(frozen=True)
class Run:
    settings: Settings
    root: Path
    """The folder of the Snakefile."""

    @property
    def results(self) -> Path:
        return Path(self.settings.results).expanduser()

    @property
    def generated(self) -> list[Path]:
        return [self.results / name for name in GENERATED]

    @property
    def problem(self) -> Path:
        return self.results / "logs" / PROBLEM_FILE

    @property
    def manifest(self) -> Path:
        return self.results / "work" / "manifest.json"

    @property
    def table(self) -> Path:
        path = Path(self.settings.table).expanduser()
        return self.root / STAND_IN if path == Path(STAND_IN) and not path.exists() else path

    @property
    def new(self) -> Path:
        return Path(self.settings.new or "").expanduser()

    @property
    def prediction(self) -> Path:
        plain = self.new.with_suffix("") if self.new.suffix.lower() == ".gz" else self.new
        return self.results / "predictions" / f"{plain.stem}.csv"

    @property
    def table_settings(self) -> dict[str, Any]:
        return self.settings.pick(*TableSettings.model_fields)

    @property
    def drive_settings(self) -> dict[str, Any]:
        return self.settings.pick(*DriveSettings.model_fields) if self.settings.uses_logs else {}

    @cached_property
    def source(self) -> dict[str, Any]:
        """What the data is. A copy of the stand-in is synthetic under any name."""
        settings = self.settings
        if settings.uses_logs:
            return {
                "file": Path(settings.logs or "").name,
                "from_logs": True,
                "synthetic": settings.synthetic or settings.simulate is not None,
            }
        digest, stand_in = checksum(self.table), self.root / STAND_IN
        is_stand_in = stand_in.is_file() and digest == checksum(stand_in)
        return {
            "file": self.table.name,
            "sha256": digest,
            "from_logs": False,
            "synthetic": settings.synthetic or is_stand_in,
        }

    def model_settings(self) -> dict[str, Any]:
        """The settings that shape the model and are not at their defaults."""
        return self.settings.model_dump(mode="json", exclude=PRESENTATION, exclude_defaults=True)

    def shown_settings(self, paper: bool = False) -> dict[str, Any]:
        """For the report. No folder appears, so a build elsewhere gives the same bytes."""
        settings = self.settings
        hidden = {"results", "new", "same_units", "batch_megabytes", "synthetic"} | (
            set() if paper else {"paper"}
        )
        hidden |= (
            {"table", "independent_rows"} if settings.uses_logs else {*DriveSettings.model_fields}
        )
        shown = settings.model_dump(mode="json", exclude=hidden, exclude_none=True)
        changed = settings.model_dump(mode="json", exclude_defaults=True)
        if settings.uses_logs:
            shown["log_format"] = changed.get("log_format", {})
        for section, key in (
            (shown, "table"),
            (shown, "logs"),
            (shown.get("vehicle_table"), "file"),
        ):
            if section and key in section:
                section[key] = Path(section[key]).name
        names = settings.model_names
        shown |= {"models": names, "grids": {name: settings.grid(name) for name in names}}
        return dict(sorted(shown.items()))
