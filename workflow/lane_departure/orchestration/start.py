"""The start of a run, and how one that cannot go on ends: with a sentence."""

import errno
import os
import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lane_departure.errors import InputError
from lane_departure.inputs.locations import refuse_braces, refuse_generated
from lane_departure.orchestration.run import Run
from lane_departure.settings import parse_settings
from lane_departure.wording.catalogue import LANGUAGES, Words

_NEARLY_FULL_BYTES = 1_000_000


@contextmanager
def plain_errors(language: object) -> Iterator[None]:
    """Ends the run with one sentence, where Snakemake would print a traceback."""
    try:
        try:
            yield
        except OSError as error:
            key = "error.disk_full" if error.errno == errno.ENOSPC else "error.locked"
            raise InputError(key, path=error.filename) from error
    except InputError as error:
        sys.exit(Words(str(language) if language in LANGUAGES else "en").explain(error))


def repeat_problem(run: Run) -> None:
    """Makes the reason for a failed job the last line, below Snakemake's own account."""
    if run.problem.is_file() and (message := run.problem.read_text(encoding="utf-8").strip()):
        sys.exit(message)
    if run.results.is_dir() and shutil.disk_usage(run.results).free < _NEARLY_FULL_BYTES:
        sys.exit(Words(run.settings.language)("error.disk_full"))  # No room to note the reason.


def announce(run: Run, outputs: list[str]) -> None:
    """Names what there is to open, among the files that the run made."""
    for path in map(Path, outputs):
        if path.suffix == ".html" or path.parent == run.results / "predictions":
            print(Words(run.settings.language)("run.ready", path=path), file=sys.stderr)


def allow_spaces_in_interpreter_path() -> None:
    """Snakemake starts each script with `sys.executable` unquoted, so it must be a bare name."""
    interpreter = Path(sys.executable)
    if shlex.quote(interpreter.as_posix()) != interpreter.as_posix():
        os.environ["PATH"] = os.pathsep.join([str(interpreter.parent), os.environ["PATH"]])
        sys.executable = interpreter.name


def start_run(config: Mapping[str, Any], root: Path) -> Run:
    run = Run(parse_settings(config), root)
    settings = run.settings
    if not settings.uses_logs:
        _require_input(run, run.table)
    if settings.new is not None:
        _require_input(run, run.new)
    if run.results.is_file():
        raise InputError("error.results_is_file", path=settings.results)
    return run


def _require_input(run: Run, path: Path) -> None:
    if not path.is_file():
        raise InputError("error.no_file", path=str(path))
    refuse_braces(path)
    refuse_generated(path, run.generated)
