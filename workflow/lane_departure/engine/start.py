"""From the Snakefile's settings to its session, or to one sentence that refuses them."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from lane_departure.core.errors import InputError
from lane_departure.engine.command import Command
from lane_departure.engine.exchange import finish_pending
from lane_departure.engine.publishing import withdraw
from lane_departure.engine.run import Run
from lane_departure.engine.run_kinds import start_run
from lane_departure.engine.session import Session, names_gate
from lane_departure.engine.settings_file import stated_settings
from lane_departure.engine.terminal import plain_errors
from lane_departure.engine.workspace import take_lock
from lane_departure.stored.manifest import VERDICTS
from lane_departure.stored.study import Study

# A workflow that imports this one reads the Snakefile once for each `use rule`.
_SESSIONS: dict[Path, Session] = {}


def start_session(
    workflow: Any, config: dict[str, Any], named: set[str], snakefile: Path
) -> Session:
    """`named` holds the settings that come from the command line, or from the host of a module."""
    command = Command(workflow, snakefile)
    config = command.settings(config)
    with plain_errors(config.get("language")):
        try:
            run = _checked_run(command, config, named, snakefile.parent)
        except InputError:
            # Snakemake has not parsed the targets yet, so they are looked for among the words.
            if names_gate(sys.argv[1:]) and not (command.is_single_job or command.is_dry):
                _withdraw_verdict(Path(str(config.get("results") or "results")).expanduser())
            raise
    session = _SESSIONS.get(run.results)
    if session and session.command.workflow is workflow:
        return session
    if session:
        session.finish()
    _SESSIONS[run.results] = Session(command, run)
    return _SESSIONS[run.results]


def _checked_run(command: Command, config: dict[str, Any], named: set[str], root: Path) -> Run:
    for spellings in (("--config", "-C"), ("--configfile", "--configfiles")):
        if not command.is_single_job and sum(word in spellings for word in sys.argv) > 1:
            raise InputError("error.option_twice", option=spellings[0])
    lines = {key: repr(value) for key, value in stated_settings(root).items() if key in config}
    return start_run(config, named, lines, root)


def _withdraw_verdict(results: Path) -> None:
    """A gate that cannot even start must not leave an old pass."""
    with suppress(InputError, OSError):  # The first refusal is the one to tell.
        if Study(results).has_manifest:
            lock = take_lock(results)
            try:
                finish_pending(results)
                withdraw(Study(results), VERDICTS, data=None)
            finally:
                lock.release()
