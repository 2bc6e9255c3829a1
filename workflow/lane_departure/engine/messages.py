"""What a job says to the user. It goes through the job's log, which also works on a cluster."""

import json
from contextlib import suppress
from pathlib import Path

NOTICE = "Notice: "
"""The start of a line with something that the user should know."""
REFUSAL = "Refused: "
"""The start of a line that says why the job refused its input."""
LOOP_COUNT = "Progress: "
"""The start of a line that says how far a long loop has come, such as "12/30"."""
ASSUMED = "work/assumed.json"
"""The file in the build that says, by language, what had to be assumed of the logs."""


def write_messages(log: Path, kind: str, sentences: list[str]) -> None:
    """Append messages to a job's log, if the log can be written.

    Args:
        log: The job's log file.
        kind: `NOTICE`, `REFUSAL` or `LOOP_COUNT`.
        sentences: The messages. Each is written as JSON, so that it takes just one line.
    """
    lines = [f"{kind}{json.dumps(sentence, ensure_ascii=False)}\n" for sentence in sentences]
    with suppress(OSError), log.open("a", encoding="utf-8") as stream:  # The disk may be full.
        stream.write("".join(lines))


def read_messages(log: Path, kind: str) -> list[str]:
    """Return the messages of one `kind` in a job's `log`, or none if the log cannot be read."""
    with suppress(OSError, ValueError):  # The job may be writing it at this moment.
        lines = log.read_text("utf-8", "replace").split("\n")
        return [json.loads(line.removeprefix(kind)) for line in lines if line.startswith(kind)]
    return []
