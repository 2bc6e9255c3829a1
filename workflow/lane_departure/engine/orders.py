"""A job as plain data, and what it says back through its log."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

NOTICE, REFUSAL = "Notice: ", "Refused: "


@dataclass(frozen=True)
class Order:
    inputs: list[Path]
    outputs: list[Path]
    named: dict[str, list[Path]]
    log: Path
    values: dict[str, Any]
    language: str

    @classmethod
    def of(cls, inputs: Any, outputs: Any, log: Any, params: Any, language: str) -> Self:
        """From a job's `input`, `output`, `log` and `params`."""

        def paths(files: Any) -> list[Path]:
            return [Path(str(file)) for file in ([files] if isinstance(files, str) else files)]

        named = {name: paths(files) for name, files in inputs.items()}
        return cls(paths(inputs), paths(outputs), named, paths(log)[0], params.job, language)

    @property
    def results(self) -> Path:
        return self.log.parents[1]

    def tell(self, kind: str, sentences: list[str]) -> None:
        """By way of the log, which also reaches Snakemake from another machine."""
        with suppress(OSError), self.log.open("a", encoding="utf-8") as stream:  # a full disk
            stream.writelines(
                f"{kind}{json.dumps(each, ensure_ascii=False)}\n" for each in sentences
            )

    def told(self, kind: str) -> list[str]:
        lines = self.log.read_text("utf-8", "replace").split("\n") if self.log.is_file() else []
        return [json.loads(line.removeprefix(kind)) for line in lines if line.startswith(kind)]
