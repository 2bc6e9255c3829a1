"""What Snakemake was asked to do. This is the only module that reads Snakemake's state.

docs/development.md lists what it uses beyond Snakemake's manual, and why.
"""

import io
import logging
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from lane_departure.core.errors import InputError
from lane_departure.engine.spelling import as_typed

_LOGGER = logging.getLogger("snakemake.logging")


class Command:
    """Its targets, and whether it runs jobs, are known only once the Snakefile has been read."""

    def __init__(self, workflow: Any, snakefile: Path) -> None:
        self.workflow = workflow
        self.is_module = Path(workflow.main_snakefile).resolve() != snakefile
        self.is_single_job = not workflow.is_main_process
        """Whether this process serves one job of a run, as on a cluster."""
        output = workflow.output_settings
        self._quiet = {level.name for level in output.quiet or ()}
        self.is_silent = "ALL" in self._quiet
        self.wants_details = bool(output.verbose or output.debug_dag or output.printshellcmds)
        self.deploys_software = bool(workflow.deployment_settings.deployment_method)
        self.cores: int = workflow.resource_settings.cores or 1

    def settings(self, config: dict[str, Any]) -> dict[str, Any]:
        """Returns the settings as the user meant them, where Snakemake has changed them or will."""
        if not self.is_module:
            given = self.workflow.config_settings
            files = map(Path, [*self.workflow.configfiles, *given.configfiles])
            return as_typed(config, files, given.config_args or [])
        # A host may put a prefix before every relative path, and so before the results folder.
        folder = f"{Path(str(config.get('results', 'results'))).expanduser().as_posix()}/"
        prefixed = str(self.workflow.modifier.modify_path(folder))
        return (
            config if prefixed == folder else config | {"results": str(Path(prefixed).absolute())}
        )

    @property
    def is_dry(self) -> bool:
        is_dry_executor = self.workflow.executor_plugin is not None and self.workflow.dryrun
        return bool(self.workflow.output_settings.dryrun or is_dry_executor)

    @property
    def plans_jobs(self) -> bool:
        """Unlike `--report`, `--summary` or `--delete-all-output`."""
        return self.workflow.executor_plugin is not None

    @property
    def only_touches(self) -> bool:
        return self.plans_jobs and bool(self.workflow.touch)

    @property
    def targets(self) -> list[str]:
        return list(self.workflow.dag_settings.targets)

    @property
    def forced(self) -> list[str]:
        """The rules and the files that `-f` or `-R` names."""
        asked = self.workflow.dag_settings
        return [*asked.forcerun, *(asked.targets if asked.forcetargets else ())]

    def rules(self) -> Iterator[tuple[object, list[Path]]]:
        """Yields each rule's param `job`, and those of its inputs that no function gives."""
        for rule in self.workflow.rules:
            files = [Path(str(file)) for file in rule.input if not callable(file)]
            yield rule.params.get("job"), files

    def refuse_flags(self) -> None:
        if self.workflow.storage_settings.default_storage_provider:
            raise InputError("error.storage")
        if not self.plans_jobs or self.is_dry:
            return
        # With these, nothing would tell this process that the last job has succeeded.
        if self.workflow.remote_execution_settings.immediate_submit:
            raise InputError("error.flag", flag="--immediate-submit")
        if self.workflow.execution_settings.no_hooks and "PROGRESS" in self._quiet:
            raise InputError("error.flag", flag="--no-hooks --quiet")

    def forget_files(self) -> None:
        """While it plans, Snakemake remembers which files it has seen. Some have just changed."""
        self.workflow.iocache.deactivate()

    def on_success(self, act: Callable[[], None]) -> None:
        """Calls `act` before any `onsuccess` of the user's, and while it can still fail the run."""
        their_hook = self.workflow._onsuccess  # Snakemake 9.14 has no public way to it.

        def hook(log: object) -> None:
            act()
            their_hook(log)

        def notice(record: logging.LogRecord) -> bool:
            """Snakemake calls no hook if it has nothing to do, or is told not to."""
            fields = vars(record)
            is_last_job = fields.get("event") == "progress" and fields["done"] == fields["total"]
            is_idle = str(record.msg).startswith("Nothing to be done")
            if is_idle or (is_last_job and self.workflow.execution_settings.no_hooks):
                act()
            return True

        self.workflow.onsuccess(hook)
        _LOGGER.addFilter(notice)

    def filter_terminal(self, terminal: logging.Filter) -> None:
        for handler in _LOGGER.handlers:
            if isinstance(handler, logging.FileHandler):
                if isinstance(handler.stream, io.TextIOWrapper):  # or `²` fails on Windows
                    handler.stream.reconfigure(encoding="utf-8")
            elif not self.workflow.output_settings.verbose:
                handler.addFilter(terminal)

    def cancel_timers(self) -> None:
        """Snakemake's would delay the exit by a second."""
        for thread in () if self.is_module else threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()
