"""A run on a table, and a run on drive logs."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from lane_departure.core.checksums import checksum
from lane_departure.core.errors import InputError
from lane_departure.core.locations import refuse_braces, refuse_generated
from lane_departure.engine.run import Run
from lane_departure.figures.catalogue import Entry, all_figures
from lane_departure.logs.recordings.files import LogFile, Logs, files_named, plan_logs
from lane_departure.logs.settings import DriveSettings
from lane_departure.settings import STAND_IN, STAND_IN_SHA256, Settings, parse_settings


def start_run(config: Mapping[str, Any], named: set[str], root: Path) -> Run:
    from_file = {key: repr(value) for key, value in config.items() if key not in named}
    settings = parse_settings(config)
    run = (LogRun if settings.uses_logs else TableRun)(settings, named, from_file, root)
    if run.results.is_file():
        raise InputError("error.results_is_file", path=settings.results)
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
    def known_features(self) -> str | None:
        is_the_papers = self._is_stand_in or "cumcm2013a" in self.table.name.lower()
        return "paper.feature" if is_the_papers else None

    @property
    def figures(self) -> list[Entry]:
        positive = self.settings.positive or []
        has_kinds = len(positive) > 1 or "，" in "".join(positive)
        return [f for f in all_figures() if not f.logs_only and (has_kinds or not f.kinds_only)]

    def check_files(self) -> None:
        for path in (self.table, *self.new_files):
            if not path.is_file():
                raise InputError("error.no_file", path=str(path))
            refuse_braces(path)
            refuse_generated(path, self.generated)

    def first_imports(self) -> list[list[str]]:
        return [["inputs.table", "figures.render"], *[["modelling.training"]] * 3]

    def settings_that_apply(self) -> dict[str, Any]:
        hidden = set(DriveSettings.model_fields)
        return self.settings.model_dump(mode="json", exclude=hidden, exclude_none=True)


class LogRun(Run):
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
        return self.new_logs.paths()

    def has_logged_system(self) -> bool:
        from lane_departure.logs.recordings.reading import has_logged_system  # slow to import

        logs = (log for batch in self.logs.batches for log in batch)
        return bool(self.settings.logs) and has_logged_system(
            logs, self.logs.side_files, self.settings
        )

    @property
    def source(self) -> dict[str, Any]:
        synthetic = self.settings.synthetic or self.settings.simulate is not None
        file = Path(self.settings.logs or "").name
        return {"file": file, "from_logs": True, "synthetic": synthetic}

    @property
    def own_data(self) -> list[Path]:
        return self.logs.paths() if self.settings.logs else []

    @property
    def known_features(self) -> str:
        return "drives.feature"

    @property
    def figures(self) -> list[Entry]:
        return [figure for figure in all_figures() if not figure.kinds_only]

    def check_files(self) -> None:
        _ = self.logs, self.settings.new and self.new_logs  # Planning them refuses what is wrong.

    def first_imports(self) -> list[list[str]]:
        return [["logs.survey"]] * min(len(self.logs.batches), 4)

    def settings_that_apply(self) -> dict[str, Any]:
        settings, hidden = self.settings, {"table", "independent_rows"}
        changed = settings.model_dump(mode="json", exclude_defaults=True)
        shown = settings.model_dump(mode="json", exclude=hidden, exclude_none=True)
        return shown | {"log_format": changed.get("log_format", {})}
