"""One run from its first job to its last word: what it changes, and what it tells the user."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lane_departure.core.errors import InputError, plain_os_errors
from lane_departure.core.wording.catalogue import LANGUAGES, Words
from lane_departure.engine.orders import NOTICE, REFUSAL, Order
from lane_departure.engine.receipts import names_within
from lane_departure.engine.replacement import Replacement
from lane_departure.engine.run import Run
from lane_departure.engine.study import Study

_NEARLY_FULL_BYTES = 1_000_000
_PROGRESS_LINES = 5


@contextmanager
def plain_errors(language: object) -> Iterator[None]:
    """Ends the run with one sentence, where Snakemake would print a traceback."""
    try:
        with plain_os_errors():
            yield
    except InputError as error:
        sys.exit(Words(str(language) if language in LANGUAGES else "en").explain(error))


class Session:
    def __init__(self, run: Run, quiet: bool) -> None:
        self.run, self.study, self.words = run, Study(run), Words(run.settings.language)
        self._quiet = quiet
        self._planned: list[Order] = []
        self._finished: list[Order] = []
        self._replacement: Replacement | None = None

    def say(self, *sentences: str) -> None:
        for sentence in () if self._quiet else sentences:
            print(sentence, file=sys.stderr, flush=True)

    def begin(
        self,
        planned: list[Order],
        current: list[Order],
        whole: bool,
        can_make: Callable[[Path], bool],
    ) -> None:
        with plain_errors(self.words.language):
            plan = self.study.plan(planned, current, whole, can_make)
            replacement = Replacement(self.run.results, plan)
            replacement.begin()
        self._planned, self._replacement = planned, replacement

    def job_finished(self, order: Order) -> None:
        if order in self._finished:
            return
        self._finished.append(order)
        self.say(*order.told(NOTICE))
        done, total = len(self._finished), len(self._planned)
        if done < total and done % max(5, total // _PROGRESS_LINES) == 0:
            self.say(self.words("run.progress", done=done, total=total))

    def refusal(self) -> str | None:
        """Why a job refused its input, if one did."""
        waiting = (order for order in self._planned if order not in self._finished)
        return next((reason for order in waiting for reason in order.told(REFUSAL)), None)

    def fail(self) -> str | None:
        """Undoes a run whose input was refused, and gives the reason."""
        reason = self.refusal()
        if self._replacement and shutil.disk_usage(self.run.results).free < _NEARLY_FULL_BYTES:
            reason = reason or self.words("error.disk_full")  # No room to note the reason.
        if reason and self._replacement:
            self._replacement.undo()
        else:
            self._settle()
        return reason

    def succeed(self) -> None:
        self._settle()
        made = sorted(path for order in self._planned for path in order.outputs)
        to_open = [p for p in made if p.suffix == ".html" or p.parent.name == "predictions"]
        to_open = to_open or [path for path in made if path.suffix == ".png"][:3]
        self.say(*(self.words("run.ready", path=path) for path in to_open))
        if made and not to_open:
            self.say(self.words("run.done", path=self.run.results))

    def _settle(self) -> None:
        if not (replacement := self._replacement):
            return
        outputs = [path for order in self._finished for path in order.outputs]
        if removed := replacement.end(set(names_within(self.run.results, outputs))):
            self.say(self.words("run.removed", count=removed))
        if kept := sorted(replacement.plan.precious, key=lambda name: (name.count("/"), name)):
            files = self.words.series(kept, 4)
            print(self.words("run.kept", path=replacement.earlier, files=files), file=sys.stderr)
