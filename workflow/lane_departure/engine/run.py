"""One invocation: its settings, and the files that they point to."""

import hashlib
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lane_departure import __version__
from lane_departure.core.checksums import checksum
from lane_departure.core.errors import InputError
from lane_departure.core.presentation import OWN_STYLES, Presentation
from lane_departure.core.wording.words import Words
from lane_departure.figures.catalogue import Entry
from lane_departure.logs.settings import Part
from lane_departure.settings import Settings
from lane_departure.stored.manifest import BUILD, EARLIER, HOME

GENERATED = ("tables", "figures", "models", "paper", "latex", "predictions", "work", "logs")
DATA = {"table", "logs", "simulate"}
REPORTS = (
    "report.html",
    "report.pdf",
    "report.docx",
    "tables.xlsx",
    "events.html",
    "acceptance.html",
)
# These hold for one command, and are no part of the study.
PER_COMMAND_SETTINGS = {
    "results",
    "new",
    "new_format",
    "new_lane_changes",
    "same_units",
    "paper",
    "require",
    "batch_megabytes",
}
_MODEL_LIBRARIES = ("scikit-learn", "numpy", "scipy")


@dataclass(frozen=True)
class Run(ABC):
    """What holds for a table and for logs alike. `engine/run_kinds.py` has the differences."""

    settings: Settings
    named: set[str]
    """The settings that this command gives by name, even if at their defaults."""
    settings_file: dict[str, str]
    """What `config/config.yaml` says, even of settings that the command overrides."""
    root: Path
    """The folder of the Snakefile."""
    is_stored: bool = False
    """Whether it only scores `new` with a finished study, whose own data it does without."""
    _checksums: dict[Path, str] = field(default_factory=dict)

    @property
    @abstractmethod
    def source(self) -> dict[str, Any]:
        """What the data is, for the table `dataset`."""

    @property
    @abstractmethod
    def own_data(self) -> list[Path]:
        """The user's files that the study is made from. Empty if the workflow makes the data."""

    @property
    @abstractmethod
    def files_read(self) -> list[Path]:
        """Every file that decides a number of the study, the user's or not."""

    @property
    @abstractmethod
    def known_features(self) -> str | None:
        """Where the wording has names for the features, if it knows them."""

    @property
    @abstractmethod
    def figures(self) -> list[Entry]: ...

    @abstractmethod
    def has_data(self) -> bool:
        """Whether what the settings name is on this machine."""

    @abstractmethod
    def check_files(self) -> None:
        """Refuses what the settings name and cannot be used."""

    @abstractmethod
    def first_imports(self) -> list[list[str]]:
        """For each worker that the first jobs can keep busy, the modules that it will need."""

    @abstractmethod
    def settings_that_apply(self) -> dict[str, Any]: ...

    @property
    def batches(self) -> dict[str, Any]:
        """How the files are shared out between jobs, for the next run to keep."""
        return {}

    @property
    def results(self) -> Path:
        return Path(self.settings.results).expanduser()

    @property
    def build(self) -> Path:
        """Where the jobs write. Scoring with a stored study leaves that study's build alone."""
        return self.results / (f"{HOME}/scoring" if self.is_stored else BUILD)

    @property
    def generated(self) -> list[Path]:
        return [self.results / name for name in GENERATED]

    @property
    def own_files(self) -> list[Path]:
        return [*self.generated, *(self.results / name for name in (*REPORTS, EARLIER))]

    @property
    def new(self) -> Path:
        return Path(self.settings.new or "").expanduser()

    @property
    def prediction(self) -> Path:
        """Named after the file or folder under `new`, or a glob's last plain folder."""
        place = next(place for place in (self.new, *self.new.parents) if place.exists()).resolve()
        name = place.name if place.is_dir() else Path(re.sub(r"(?i)\.gz$", "", place.name)).stem
        return self.build / "predictions" / f"{name}.csv"

    def checksums(self, *paths: Path) -> dict[str, str]:
        """Of the user's files as they were when first asked for. Each job checks its own."""
        for path in paths:
            if path not in self._checksums:
                self._checksums[path] = checksum(path)
        return {path.as_posix(): self._checksums[path] for path in paths}

    @cached_property
    def libraries(self) -> dict[str, str]:
        """Other versions may fit other models to the same rows."""
        return {name: version(name) for name in _MODEL_LIBRARIES}

    @cached_property
    def data_identity(self) -> list[str]:
        """What it takes to make the study again. Empty if the workflow itself makes the data."""
        if not (digests := self.checksums(*self.own_data).values()):
            return []
        joined = hashlib.sha256("".join(digests).encode()).hexdigest()
        return [joined, self.libraries["scikit-learn"], __version__]

    @cached_property
    def sources(self) -> str:
        """A hash of the files that are read, and of the versions that read them."""
        parts = [*self.checksums(*self.files_read).values(), *self.libraries.values(), __version__]
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()

    @cached_property
    def recorded(self) -> dict[str, Any]:
        return recorded_settings(self.settings)

    @cached_property
    def presentation(self) -> dict[str, Any]:
        """What every figure and report is made in. Features that we know come with names."""
        presentation = self.settings.pick(*Presentation.model_fields)
        if self.known_features:
            renamed = {name.lower() for name in presentation["names"]}
            known = Words(presentation["language"]).under(self.known_features)
            presentation["names"] |= {name: known[name] for name in known if name not in renamed}
        if (style := self.settings.figure_style) in OWN_STYLES:
            return presentation
        if not (path := Path(style).expanduser()).is_file():
            raise InputError("error.no_style", path=style)
        return presentation | {"figure_style": path.as_posix(), "style_checksum": checksum(path)}

    def shown_settings(self, paper: bool = False) -> dict[str, Any]:
        """For the report. No folder appears, so a build elsewhere gives the same bytes."""
        settings = self.settings
        hidden = (PER_COMMAND_SETTINGS | {"synthetic"}) - ({"paper"} if paper else set())
        shown = {
            key: value for key, value in self.settings_that_apply().items() if key not in hidden
        }
        for section, key in (
            (shown, "table"),
            (shown, "logs"),
            (shown, "review"),
            *((shown["systems"], name) for name in shown.get("systems", ())),
            (shown, "figure_style"),
            (shown.get("vehicle_table"), "file"),
            (shown.get("lane_changes"), "file"),
        ):
            if section and key in section:
                section[key] = Path(section[key]).name
        form = shown.get("log_format", {})
        for part in (part for part in (form, *form.get("parts", [])) if "dbc" in part):
            part["dbc"] = [Path(name).name for name, _ in Part(dbc=part["dbc"]).dbc_files]
        names = settings.model_names
        shown |= {"models": names, "grids": {name: settings.grid(name) for name in names}}
        return dict(sorted(shown.items()))


def recorded_settings(settings: Settings) -> dict[str, Any]:
    """Those that make a study what it is, as far as they are not the defaults."""
    return settings.model_dump(mode="json", exclude=PER_COMMAND_SETTINGS, exclude_defaults=True)
