"""What the user sees of a run: what was read, the progress, the finding and the file to open."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lane_departure.core.errors import InputError, plain_os_errors
from lane_departure.core.wording.words import LANGUAGES, Words
from lane_departure.engine.exchange import Changes
from lane_departure.engine.messages import NOTICE, REFUSAL, read_messages

_PROGRESS_LINES = 5


@contextmanager
def plain_errors(language: object) -> Iterator[None]:
    """Ends the run with one sentence, where Snakemake would print a traceback."""
    try:
        with plain_os_errors():
            yield
    except InputError as error:
        sys.exit(Words(str(language) if language in LANGUAGES else "en").explain(error))


class Terminal(logging.Filter):
    """As a filter, it keeps Snakemake's account of each job to Snakemake's own log file."""

    def __init__(self, results: Path, build: Path, words: Words, quiet: bool) -> None:
        super().__init__()
        self._results = results
        self._build = build
        self._words = words
        self._quiet = quiet
        self._old_logs: dict[Path, int] | None = None
        self._reported: set[Path] = set()
        self.brief = False
        """Whether to hide Snakemake's routine messages."""
        self.failure = ""
        """A sentence that takes the place of Snakemake's error blocks."""
        self.saw_error = self.saw_job = self.all_done = False

    def filter(self, record: logging.LogRecord) -> bool:
        event = getattr(record, "event", None)
        self.saw_job |= event in ("job_info", "job_started")
        self.saw_error |= record.levelno >= logging.ERROR
        if event == "progress":
            self._progress(record.__dict__["done"], record.__dict__["total"])
        if "published_file were not present" in str(record.msg):  # The job before has placed it.
            return False
        if record.levelno >= logging.WARNING:
            return not (self.failure or self.refusal())
        return not self.brief

    def refusal(self) -> str:
        """Why a job of this run refused its input, if one did."""
        return next((why for log in self._logs() for why in read_messages(log, REFUSAL)), "")

    def notices(self) -> None:
        for log in sorted(set(self._logs()) - self._reported):
            if sentences := read_messages(log, NOTICE):
                self._reported.add(log)
                self.say(*sentences)

    def changes(self, changes: Changes) -> None:
        if removed := [name for name in changes.removed if not name.startswith(("logs/", "work/"))]:
            self.say(self._words("run.removed", count=len(removed)))
        self.kept(changes)

    def kept(self, changes: Changes) -> None:
        if kept := sorted(changes.kept, key=lambda name: (name.count("/"), name)):
            files = self._words.series(kept, 4)
            print(self._words("run.kept", path=changes.kept_in, files=files), file=sys.stderr)

    def stored(self, left_out: dict[str, str]) -> None:
        """`left_out` has the stored copy of each own algorithm that is not run."""
        self.say(self._words("run.stored", path=self._results))
        for name, copy in left_out.items():
            self.say(self._words("run.own_left_out", name=name, copy=copy))

    def failed(self, is_disk_full: bool) -> None:
        self.notices()
        why = self.refusal() or self.failure
        if self.saw_error and is_disk_full:
            why = why or self._words("error.disk_full")
        if self.saw_job and not self.all_done and not self.saw_error:
            why = why or self._words("run.interrupted")
        if why:
            print(why, file=sys.stderr)

    def success(self, made: set[str]) -> None:
        results = self._results
        paths = [results / name for name in sorted(made)]
        to_open = [
            p
            for p in paths
            if p.suffix == ".html" or p.parent.name == "predictions" or p.name == "main.tex"
        ]
        to_open = to_open or [path for path in paths if path.suffix == ".png"][:3]
        self.say(*(self._words("run.ready", path=path) for path in to_open))
        if not to_open and (made or self.brief):
            self.say(self._words("run.done" if made else "run.current", path=results))

    def say(self, *sentences: str) -> None:
        for sentence in () if self._quiet else sentences:
            print(sentence, file=sys.stderr, flush=True)

    def _progress(self, done: int, total: int) -> None:
        self.all_done = done == total
        self.notices()
        if self.brief and done < total and done % max(5, total // _PROGRESS_LINES) == 0:
            self.say(self._words("run.progress", done=done, total=total))

    def watch_logs(self) -> None:
        """From now on, a log that changes is this run's."""
        self._old_logs = self._dates_of_logs()

    def _logs(self) -> list[Path]:
        """Those that this run has written."""
        if self._old_logs is None:
            return []
        dates = self._dates_of_logs()
        return [log for log in dates if dates[log] != self._old_logs.get(log)]

    def _dates_of_logs(self) -> dict[Path, int]:
        dates = {}
        for log in self._build.glob("logs/*.log"):
            with suppress(FileNotFoundError):  # Snakemake deletes it as the job starts.
                dates[log] = log.stat().st_mtime_ns
        return dates
