"""A run on a table, and a run on drive logs."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from lane_departure.core.checksums import checksum
from lane_departure.core.errors import InputError
from lane_departure.core.locations import refuse_braces, refuse_generated
from lane_departure.engine.fingerprint import with_neighbours
from lane_departure.engine.run import Run
from lane_departure.engine.stored_scoring import stored_config, stored_copy
from lane_departure.figures.catalogue import FIGURES, Entry
from lane_departure.logs.recordings.files import LogFile, Logs, files_named, plan_logs, review_file
from lane_departure.logs.settings import DriveSettings
from lane_departure.settings import STAND_IN, STAND_IN_SHA256, Settings, parse_settings
from lane_departure.stored.study import Study


def start_run(
    config: Mapping[str, Any], named: set[str], settings_file: dict[str, str], root: Path
) -> Run:
    def run_with(settings: Settings, is_stored: bool = False) -> Run:
        kind = LogRun if settings.uses_logs else TableRun
        return kind(settings, named, settings_file, root, is_stored)

    run = run_with(parse_settings(config))
    if run.results.is_file():
        raise InputError("error.results_is_file", path=run.settings.results)
    Study(run.results)  # It refuses a folder of a newer format.
    if stored := stored_config(run, config):
        run = run_with(parse_settings(stored), is_stored=True)
    run.check_files()
    _ = run.presentation  # It refuses a style sheet that is not there.
    return run


class TableRun(Run):
    @property
    def table(self) -> Path:
        path = Path(self.settings.table).expanduser()
        return self.root / STAND_IN if path == Path(STAND_IN) and not path.exists() else path

    @property
    def new_files(self) -> list[Path]:
        return [self.new] if self.settings.new else []

    @cached_property
    def _is_stand_in(self) -> bool:
        """By content: a copy is synthetic under any name, and real data saved over it is not."""
        return STAND_IN_SHA256 in self.checksums(self.table).values()

    @cached_property
    def source(self) -> dict[str, Any]:
        return {
            "file": self.table.name,
            "sha256": self.checksums(self.table)[self.table.as_posix()],
            "from_logs": False,
            "synthetic": self.settings.synthetic or self._is_stand_in,
        }

    @property
    def own_data(self) -> list[Path]:
        return [] if self._is_stand_in else [self.table]

    @property
    def files_read(self) -> list[Path]:
        return [self.table]

    @property
    def known_features(self) -> str | None:
        is_the_papers = "cumcm2013a" in self.table.name.lower()
        is_the_papers = is_the_papers or (not self.is_stored and self._is_stand_in)
        return "paper.feature" if is_the_papers else None

    @property
    def figures(self) -> list[Entry]:
        positive = self.settings.positive or []
        has_kinds = len(positive) > 1 or "，" in "".join(positive)
        return [f for f in FIGURES if not f.logs_only and (has_kinds or not f.kinds_only)]

    def has_data(self) -> bool:
        return self.table.is_file()

    def check_files(self) -> None:
        for path in self.new_files if self.is_stored else (self.table, *self.new_files):
            if not path.is_file():
                raise InputError("error.no_file", path=str(path))
            refuse_braces(path)
            refuse_generated(path, self.generated)

    def first_imports(self) -> list[list[str]]:
        if self.is_stored:
            return [["modelling.prediction"]]
        return [["inputs.table", "figures.render"], *[["modelling.training"]] * 3]

    def settings_that_apply(self) -> dict[str, Any]:
        hidden = set(DriveSettings.model_fields)
        return self.settings.model_dump(mode="json", exclude=hidden, exclude_none=True)


class LogRun(Run):
    @cached_property
    def logs(self) -> Logs:
        settings = self.settings
        if settings.logs:
            then = Study(self.results).manifest.batches
            read_before = then["files"] if then.get("size") == settings.batch_megabytes else []
            return plan_logs(settings, self.generated, self.own_files, read_before)
        path = self.build / "work" / "simulated_drives.csv"
        review = {name: p.as_posix() for name, p in review_file(settings, self.generated).items()}
        return Logs({"simulated": [LogFile(path.as_posix(), "simulated")]}, review)

    @property
    def batches(self) -> dict[str, Any]:
        files = [[log.path for log in batch] for batch in self.logs.batches.values()]
        return {"size": self.settings.batch_megabytes, "files": files}

    @property
    def dbc_files(self) -> dict[str, str]:
        names = {name for kind in self.settings.log_format.kinds for name, _ in kind.dbc_files}
        return {name: path for name, path in self.logs.side_files.items() if name in names}

    @cached_property
    def own_systems(self) -> dict[str, list[Path]]:
        """For each, its file and those that it imports. A stored copy runs only if it is named."""
        found = {}
        for name, file in self.settings.systems.items():
            path = Path(file).expanduser()
            if not path.is_file():
                copy = stored_copy(self.results, name, file)
                if self.is_stored and copy.is_file():
                    raise InputError("error.own_gone", path=file, name=name, copy=copy.as_posix())
                raise InputError("error.no_file", path=file)
            refuse_braces(path)
            if not self.is_stored:  # Scoring replaces no file that is read.
                refuse_generated(path, self.generated)
            found[name] = with_neighbours(path)
        return found

    @property
    def requires_training(self) -> bool:
        required = self.settings.require
        return required is not None and required.system not in self.settings.untrained_systems

    @cached_property
    def new_settings(self) -> Settings:
        """For the logs under `new`, whose vehicles need not be known."""
        settings = self.settings
        changes = {"own": settings.new_lane_changes, "study": settings.lane_changes}
        update: dict[str, object] = {
            **dict.fromkeys(("vehicle_table", "simulate", "new_lane_changes", "review")),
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
        if self.is_stored:
            return "needed"
        studied = set(self.checksums(*self.logs.paths()).values())
        new = {checksum(path) for path in files_named(self.new)}
        return "study" if new <= studied else "needed"

    @cached_property
    def new_logs(self) -> Logs:
        return plan_logs(self.new_settings, self.generated, self.own_files)

    @property
    def new_files(self) -> list[Path]:
        return self.new_logs.paths()

    def has_untrained_system(self) -> bool:
        if self.settings.systems or not self.settings.logs:
            return bool(self.settings.systems)
        from lane_departure.logs.recordings.reading import has_logged_system  # slow to import

        return has_logged_system(self.logs.files, self.logs.side_files, self.settings)

    @property
    def source(self) -> dict[str, Any]:
        synthetic = self.settings.synthetic or self.settings.simulate is not None
        file = Path(self.settings.logs or "").name
        return {"file": file, "from_logs": True, "synthetic": synthetic}

    @property
    def own_data(self) -> list[Path]:
        """A review changes too often for each of its states to be kept as a study."""
        if not self.settings.logs:
            return []
        review = self.logs.side_files.get(self.settings.review or "")
        return [path for path in self.logs.paths() if path.as_posix() != review]

    @property
    def files_read(self) -> list[Path]:
        logs = self.logs.paths() if self.settings.logs else map(Path, self.logs.side_files.values())
        return [*logs, *(path for paths in self.own_systems.values() for path in paths)]

    @property
    def known_features(self) -> str:
        return "drives.feature"

    @property
    def figures(self) -> list[Entry]:
        return [figure for figure in FIGURES if not figure.kinds_only]

    def check_files(self) -> None:
        # Planning them refuses what is wrong.
        _ = self.is_stored or self.logs, self.settings.new and self.new_logs, self.own_systems

    def has_data(self) -> bool:
        return not self.settings.logs or bool(files_named(Path(self.settings.logs).expanduser()))

    def first_imports(self) -> list[list[str]]:
        return [["logs.fleet.survey"]] * (1 if self.is_stored else min(len(self.logs.batches), 4))

    def settings_that_apply(self) -> dict[str, Any]:
        settings = self.settings
        hidden = {"table", "independent_rows"}
        changed = settings.model_dump(mode="json", exclude_defaults=True)
        shown = settings.model_dump(mode="json", exclude=hidden, exclude_none=True)
        return shown | {"log_format": changed.get("log_format", {})}
