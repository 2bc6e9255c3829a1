"""One invocation: its settings, and the files that they point to."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lane_departure import __version__
from lane_departure.core.checksums import checksum
from lane_departure.core.errors import InputError
from lane_departure.core.locations import refuse_braces, refuse_generated
from lane_departure.core.presentation import OWN_STYLES, Presentation
from lane_departure.core.wording.catalogue import Words
from lane_departure.logs.files import LogFile, Logs, files_named, plan_logs
from lane_departure.logs.settings import DriveSettings
from lane_departure.settings import STAND_IN, STAND_IN_SHA256, Settings, parse_settings

GENERATED = ("tables", "figures", "models", "paper", "predictions", "work", "logs")
EARLIER = "earlier"
REPORTS = ("report.html", "report.pdf", "report.docx", "tables.xlsx", "events.html")
# These hold for one command, and are no part of the study.
_PASSING = {
    "results",
    "new",
    "new_format",
    "new_lane_changes",
    "same_units",
    "paper",
    "batch_megabytes",
}
_MODEL_LIBRARIES = ("scikit-learn", "numpy", "scipy")


@dataclass(frozen=True)
class Run:
    settings: Settings
    named: set[str]
    """The settings that this command gives by name, even if at their defaults."""
    settings_file: dict[str, str]
    """The others that are given, which are those of `config/config.yaml`."""
    root: Path
    """The folder of the Snakefile."""
    _checksums: dict[Path, str] = field(default_factory=dict)

    @property
    def results(self) -> Path:
        return Path(self.settings.results).expanduser()

    @property
    def generated(self) -> list[Path]:
        return [self.results / name for name in GENERATED]

    @property
    def own_files(self) -> list[Path]:
        return [*self.generated, *(self.results / name for name in (*REPORTS, EARLIER))]

    @property
    def table(self) -> Path:
        path = Path(self.settings.table).expanduser()
        return self.root / STAND_IN if path == Path(STAND_IN) and not path.exists() else path

    @property
    def new(self) -> Path:
        return Path(self.settings.new or "").expanduser()

    @property
    def prediction(self) -> Path:
        """Named after the file or folder under `new`, or a glob's last plain folder."""
        place = next(place for place in (self.new, *self.new.parents) if place.exists()).resolve()
        name = place.name if place.is_dir() else Path(re.sub(r"(?i)\.gz$", "", place.name)).stem
        return self.results / "predictions" / f"{name}.csv"

    @cached_property
    def logs(self) -> Logs:
        if self.settings.logs:
            return plan_logs(self.settings, self.generated, self.own_files)
        path = self.results / "work" / "simulated_drives.csv"
        return Logs([[LogFile(path.as_posix(), "simulated")]])

    @cached_property
    def new_settings(self) -> Settings:
        """For the logs under `new`, whose vehicles need not be known."""
        settings = self.settings
        changes = {"own": settings.new_lane_changes, "study": settings.lane_changes}
        update: dict[str, object] = {
            **dict.fromkeys(("vehicle_table", "simulate", "new_lane_changes")),
            "logs": settings.new,
            "log_format": settings.new_format or settings.log_format,
            "lane_changes": changes.get(self.new_lane_changes),
            "skip_drives": [],
        }
        return settings.model_copy(update=update)

    @cached_property
    def new_lane_changes(self) -> str:
        """Whose list serves the logs under `new`. The study's is only for the study's own files."""
        if self.settings.new_lane_changes or not self.settings.lane_changes:
            return "own"
        studied = set(self.checksums(*self.logs.paths()).values())
        new = {checksum(path) for path in files_named(self.new)}
        return "study" if new <= studied else "needed"

    @cached_property
    def new_logs(self) -> Logs:
        return plan_logs(self.new_settings, self.generated, self.own_files)

    @property
    def new_files(self) -> list[Path]:
        return self.new_logs.paths() if self.settings.uses_logs else [self.new]

    def has_logged_system(self) -> bool:
        from lane_departure.logs.reading import has_logged_system  # slow to import

        logs = (log for batch in self.logs.batches for log in batch)
        return bool(self.settings.logs) and has_logged_system(
            logs, self.logs.side_files, self.settings
        )

    def checksums(self, *paths: Path) -> dict[str, str]:
        """Of the user's files as they were when first asked for. Each job checks its own."""
        for path in paths:
            if path not in self._checksums:
                self._checksums[path] = checksum(path)
        return {path.as_posix(): self._checksums[path] for path in paths}

    @cached_property
    def libraries(self) -> dict[str, str]:
        """A stored model can be trusted only with the versions that made it."""
        return {name: version(name) for name in _MODEL_LIBRARIES}

    @cached_property
    def data_identity(self) -> list[str]:
        """What it takes to make the study again. Empty if the workflow itself makes the data."""
        if self.settings.simulate or (not self.settings.logs and self._is_stand_in):
            return []
        digests = self.checksums(
            *self.logs.paths() if self.settings.logs else [self.table]
        ).values()
        joined = hashlib.sha256("".join(digests).encode()).hexdigest()
        return [joined, self.libraries["scikit-learn"], __version__]

    @cached_property
    def _is_stand_in(self) -> bool:
        """By content: a copy is synthetic under any name, and real data saved over it is not."""
        return STAND_IN_SHA256 in self.checksums(self.table).values()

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
        return {
            "file": self.table.name,
            "sha256": self.checksums(self.table)[self.table.as_posix()],
            "from_logs": False,
            "synthetic": settings.synthetic or self._is_stand_in,
        }

    @cached_property
    def recorded(self) -> dict[str, Any]:
        return recorded_settings(self.settings)

    @cached_property
    def presentation(self) -> dict[str, Any]:
        """What every figure and report is made in. Features that we know come with names."""
        presentation, style = (
            self.settings.pick(*Presentation.model_fields),
            self.settings.figure_style,
        )
        logs = self.settings.uses_logs
        if logs or self._is_stand_in or "cumcm2013a" in self.table.name.lower():
            renamed = {name.lower() for name in presentation["names"]}
            known = Words(presentation["language"]).under(
                "drives.feature" if logs else "paper.feature"
            )
            presentation["names"] |= {
                name: shown for name, shown in known.items() if name not in renamed
            }
        if style in OWN_STYLES:
            return presentation
        if not (path := Path(style).expanduser()).is_file():
            raise InputError("error.no_style", path=style)
        return presentation | {"figure_style": path.as_posix(), "style_checksum": checksum(path)}

    def shown_settings(self, paper: bool = False) -> dict[str, Any]:
        """For the report. No folder appears, so a build elsewhere gives the same bytes."""
        settings = self.settings
        hidden = (_PASSING | {"synthetic"}) - ({"paper"} if paper else set())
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
            (shown, "figure_style"),
            (shown.get("vehicle_table"), "file"),
            (shown.get("lane_changes"), "file"),
            (shown.get("log_format"), "dbc"),
        ):
            if section and key in section:
                section[key] = Path(section[key]).name
        names = settings.model_names
        shown |= {"models": names, "grids": {name: settings.grid(name) for name in names}}
        return dict(sorted(shown.items()))


def recorded_settings(settings: Settings) -> dict[str, Any]:
    """Those that make a study what it is, as far as they are not the defaults."""
    return settings.model_dump(mode="json", exclude=_PASSING, exclude_defaults=True)


def start_run(config: Mapping[str, Any], named: set[str], root: Path) -> Run:
    from_file = {key: repr(value) for key, value in config.items() if key not in named}
    run = Run(parse_settings(config), named, from_file, root)
    tables = [run.table, run.new] if run.settings.new else [run.table]
    for path in [] if run.settings.uses_logs else tables:
        if not path.is_file():
            raise InputError("error.no_file", path=str(path))
        refuse_braces(path)
        refuse_generated(path, run.generated)
    if run.results.is_file():
        raise InputError("error.results_is_file", path=run.settings.results)
    # Asked for now, since each may refuse what the settings name.
    _ = run.presentation, run.settings.uses_logs and (run.logs, run.settings.new and run.new_logs)
    return run
