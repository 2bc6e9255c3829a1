"""What the user sees of a run: what was read, the progress, the finding and the file to open."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lane_departure.core.errors import InputError, plain_os_errors
from lane_departure.core.wording.words import LANGUAGES, Words
from lane_departure.engine.exchange import Changes
from lane_departure.engine.messages import ASSUMED, NOTICE, REFUSAL, read_messages

_PROGRESS_LINES = 5
"""About how many lines of progress a long run prints."""
_MIN_JOBS_PER_PROGRESS_LINE = 5
_MAX_KEPT_FILES_NAMED = 4
_MAX_PICTURES_NAMED = 3


@contextmanager
def plain_errors(language: object) -> Iterator[None]:
    """End the program with one sentence if the block raises `InputError`.

    Snakemake would print a traceback. The sentence is in `language`, which may be a setting that
    has not been checked yet. If there is no such language, it is in English.
    """
    try:
        with plain_os_errors():
            yield
    except InputError as error:
        words = Words(str(language) if language in LANGUAGES else "en")
        sys.exit(words.explain(error))


class Terminal(logging.Filter):
    """The printer of a run's messages, which also filters those of Snakemake.

    As a filter, it leaves Snakemake's account of each job to Snakemake's own log file.
    """

    def __init__(self, results: Path, build: Path, words: Words, quiet: bool) -> None:
        """Take the run's two folders. If `quiet`, only failures and kept files are reported."""
        super().__init__()
        self._results = results
        self._build = build
        self._words = words
        self._quiet = quiet
        self._log_dates_at_start: dict[Path, int] | None = None
        self._reported_logs: set[Path] = set()
        self._saw_error = False
        self._saw_job = False
        self._all_done = False
        self.brief = False
        """Whether to hide Snakemake's routine messages."""
        self.failure = ""
        """A sentence that takes the place of Snakemake's error blocks."""

    def filter(self, record: logging.LogRecord) -> bool:
        """Follow the run by one of Snakemake's messages, and return whether to show it."""
        event = getattr(record, "event", None)
        if event in ("job_info", "job_started"):
            self._saw_job = True
        if record.levelno >= logging.ERROR:
            self._saw_error = True
        if event == "progress":
            fields = vars(record)
            self._report_progress(fields["done"], fields["total"])
        # This complaint about the rule `published_file` is void: the job before placed the file.
        if "published_file were not present" in str(record.msg):
            return False
        if record.levelno >= logging.WARNING:
            return not (self.failure or self.refusal())
        return not self.brief

    def refusal(self) -> str:
        """Return why a job of this run refused its input, or "" if none did."""
        for log in self._logs_of_this_run():
            reasons = read_messages(log, REFUSAL)
            if reasons:
                return reasons[0]
        return ""

    def report_notices(self) -> None:
        """Print the notices that this run's jobs have left in their logs, each only once."""
        unreported = set(self._logs_of_this_run()) - self._reported_logs
        for log in sorted(unreported):
            sentences = read_messages(log, NOTICE)
            if sentences:
                self._reported_logs.add(log)
                self.say(*sentences)

    def report_assumptions(self) -> None:
        """Print what an earlier run assumed of the logs, if this run builds on its reading."""
        with suppress(FileNotFoundError):
            by_language = json.loads((self._build / ASSUMED).read_bytes())
            self.say(*by_language[self._words.language])

    def report_changes(self, changes: Changes) -> None:
        """Print how many results were removed, and which files were moved to `earlier/`."""
        removed = [name for name in changes.removed if not name.startswith(("logs/", "work/"))]
        if removed:
            self.say(self._words("run.removed", count=len(removed)))
        self.report_kept(changes)

    def report_kept(self, changes: Changes) -> None:
        """Print which files were moved to `earlier/`, even if the run is quiet."""
        # The files at the top of the folder, such as the reports, come first.
        kept = sorted(changes.kept, key=lambda name: (name.count("/"), name))
        if kept:
            files = self._words.series(kept, _MAX_KEPT_FILES_NAMED)
            print(self._words("run.kept", path=changes.kept_in, files=files), file=sys.stderr)

    def report_stored_study(self, left_out: dict[str, str]) -> None:
        """Print that a stored study does the scoring.

        Args:
            left_out: For each of the user's own algorithms that is not run, its stored copy.
        """
        self.say(self._words("run.stored", path=self._results))
        for name, copy in left_out.items():
            self.say(self._words("run.own_left_out", name=name, copy=copy))

    def report_failure(self, is_disk_full: bool) -> None:
        """Print why the run failed, if that is known, even if the run is quiet.

        If `is_disk_full`, that serves as the reason for an error that has no other.
        """
        self.report_notices()
        reason = self.refusal() or self.failure
        if not reason and self._saw_error and is_disk_full:
            reason = self._words("error.disk_full")
        if not reason and self._saw_job and not self._all_done and not self._saw_error:
            reason = self._words("run.interrupted")
        if reason:
            print(reason, file=sys.stderr)

    def report_success(self, made: set[str]) -> None:
        """Print which files to open, given the names of all that the run has `made` or placed."""
        paths = [self._results / name for name in sorted(made)]
        to_open = [path for path in paths if _is_main_result(path)]
        if not to_open:
            pictures = [path for path in paths if path.suffix == ".png"]
            to_open = pictures[:_MAX_PICTURES_NAMED]
        if to_open:
            sentences = [self._words("run.ready", path=path) for path in to_open]
            self.say(*sentences)
        elif made:
            self.say(self._words("run.done", path=self._results))
        elif self.brief:
            self.say(self._words("run.current", path=self._results))

    def say(self, *sentences: str) -> None:
        """Print each of the `sentences` on a line of its own, unless the run is quiet."""
        if self._quiet:
            return
        for sentence in sentences:
            print(sentence, file=sys.stderr, flush=True)

    def _report_progress(self, done: int, total: int) -> None:
        """Print any new notices and, now and then, how many of the jobs are done."""
        self._all_done = done == total
        self.report_notices()
        jobs_per_line = max(_MIN_JOBS_PER_PROGRESS_LINE, total // _PROGRESS_LINES)
        if self.brief and done < total and done % jobs_per_line == 0:
            self.say(self._words("run.progress", done=done, total=total))

    def watch_logs(self) -> None:
        """Note the dates of the jobs' logs. A log that changes from now on is this run's."""
        self._log_dates_at_start = self._log_dates()

    def _logs_of_this_run(self) -> list[Path]:
        if self._log_dates_at_start is None:
            return []
        dates = self._log_dates()
        return [log for log, date in dates.items() if date != self._log_dates_at_start.get(log)]

    def _log_dates(self) -> dict[Path, int]:
        """Return when each job's log was last changed, in nanoseconds."""
        dates = {}
        for log in self._build.glob("logs/*.log"):
            with suppress(FileNotFoundError):  # Snakemake deletes it as the job starts.
                dates[log] = log.stat().st_mtime_ns
        return dates


def _is_main_result(path: Path) -> bool:
    """Return whether the file is a web page, the scores of new data, or the LaTeX report."""
    return path.suffix == ".html" or path.parent.name == "predictions" or path.name == "main.tex"
