"""What a job says to the user. It goes through the job's log, which also works on a cluster."""

import json
from contextlib import suppress
from pathlib import Path

NOTICE = "Notice: "
REFUSAL = "Refused: "


def write_messages(log: Path, kind: str, sentences: list[str]) -> None:
    lines = [f"{kind}{json.dumps(sentence, ensure_ascii=False)}\n" for sentence in sentences]
    with suppress(OSError), log.open("a", encoding="utf-8") as stream:  # The disk may be full.
        stream.write("".join(lines))


def read_messages(log: Path, kind: str) -> list[str]:
    with suppress(OSError, ValueError):  # The job may be writing it at this moment.
        lines = log.read_text("utf-8", "replace").split("\n")
        return [json.loads(line.removeprefix(kind)) for line in lines if line.startswith(kind)]
    return []
