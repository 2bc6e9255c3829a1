"""Follows the jobs of a run, and tells the user how far it has come.

A terminal gets a bar, and a file or a pipe gets plain lines. If Python has started the run, that
process is told instead, and draws the bar itself.
"""

import json
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lane_departure.core.wording.words import Words
from lane_departure.engine.progress_bar import BAR, Standing, can_show_bar

RELAY_VARIABLE = "LANE_DEPARTURE_RELAY_PROGRESS"
"""If this environment variable is set, each `Standing` is printed to standard output."""
_RELAYED = "Standing: "
_TICK_SECONDS = 0.5
_PROGRESS_LINES = 5
"""About how many lines a run prints to count its jobs."""
_MIN_JOBS_PER_PROGRESS_LINE = 5


def is_relayed() -> bool:
    """Return whether the process that has started this run asks to be told of its progress."""
    return RELAY_VARIABLE in os.environ


def relayed_standing(line: str) -> Standing | None:
    """Return what a `line` of a relayed run's standard output says, or None for any other line."""
    if not line.startswith(_RELAYED):
        return None
    return Standing(*json.loads(line.removeprefix(_RELAYED)))


class RunProgress:
    """The count of a run's jobs, and a thread that keeps showing it while a job takes long.

    Args:
        words: The sentences of the user's language.
        say: It prints a plain line.
        loop_count: It takes a job's log, and returns how far that job's latest long loop has come,
            such as "12/30", or else "".
    """

    def __init__(
        self, words: Words, say: Callable[[str], None], loop_count: Callable[[Path], str]
    ) -> None:
        self._words = words
        self._say = say
        self._loop_count = loop_count
        self.total = 0
        """The number of all jobs."""
        self.running: dict[int, Path] = {}
        """The log of each job that is running, by Snakemake's number for the job."""
        self._done = 0
        self._counts_said: dict[Path, str] = {}
        self._counts_jobs = False
        self._has_bar = False
        self._ticker: threading.Thread | None = None
        self._has_ended = threading.Event()

    def start(self, counts_jobs: bool) -> None:
        """Begin to show the progress. Only the first call has an effect.

        Without `counts_jobs`, as when Snakemake gives its own account, only long loops are shown.
        """
        if self._ticker:
            return
        self._counts_jobs = counts_jobs
        self._has_bar = counts_jobs and can_show_bar()
        self._ticker = threading.Thread(target=self._tick_until_end, daemon=True)
        self._ticker.start()

    def advance(self, done: int, total: int) -> None:
        """Note that `done` of the `total` jobs have ended. Without a bar, say so now and then."""
        self._done = done
        self.total = total
        jobs_per_line = max(_MIN_JOBS_PER_PROGRESS_LINE, total // _PROGRESS_LINES)
        if done == total:
            self.stop()
        elif self._counts_jobs and not self._has_bar and done % jobs_per_line == 0:
            self._say(self._words("run.progress", done=done, total=total))

    def stop(self) -> None:
        """Stop showing the progress, and take the bar away."""
        self._has_ended.set()
        if self._ticker:
            self._ticker.join()
        BAR.erase()

    def _tick_until_end(self) -> None:
        start = time.monotonic()
        with suppress(OSError):  # Whoever was reading has gone.
            while not self._has_ended.wait(_TICK_SECONDS):
                self._tick(time.monotonic() - start)

    def _tick(self, seconds: float) -> None:
        """Show how the run stands, so many `seconds` after its first job began."""
        logs = list(self.running.values())  # Snakemake's threads change the original.
        counts = {log: self._loop_count(log) for log in logs}
        if is_relayed():
            print(_RELAYED + json.dumps(self._standing(seconds, counts)), flush=True)
        elif self._has_bar:
            BAR.show(self._standing(seconds, counts))
        else:
            for log, count in counts.items():
                if count and count != self._counts_said.get(log):
                    self._counts_said[log] = count
                    self._say(f"    {log.stem}: {count}")

    def _standing(self, seconds: float, counts: dict[Path, str]) -> Standing:
        jobs = [f"{log.stem} {count}".strip() for log, count in counts.items()]
        # The placeholders that are filled in here are those of tqdm.
        text = self._words(
            "run.bar", done="{n}", total="{total}", elapsed="{elapsed}", left="{remaining}"
        )
        layout = "|{bar:12}| " + text + "{postfix}"
        return Standing(self._done, self.total, seconds, jobs, layout)
