"""Removes results that a run is about to outdate, so that none can pass for current.

Snakemake remakes only what is asked for. A manifest of what each file was made from lets the
rest go: the report of another table, or the files of a model that was dropped. Only files that
the workflow itself entered in the manifest are ever removed.
"""

import hashlib
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lane_departure.orchestration.run import Run
from lane_departure.wording.catalogue import Words


@dataclass(frozen=True)
class Step:
    """A job that the run's targets depend on."""

    outputs: list[str]
    logs: list[str]
    inputs: list[str]
    values: dict[str, Any] | None
    will_run: bool


def read_manifest(run: Run) -> dict[str, Any]:
    if not run.manifest.is_file():
        return {"settings": {}, "files": {}}
    manifest: dict[str, Any] = json.loads(run.manifest.read_bytes())
    return manifest


def remove_stale(run: Run, steps: list[Step], can_make: Callable[[str], bool]) -> None:
    """`can_make` says whether any rule makes a path under the present settings."""
    manifest = read_manifest(run)
    files: dict[str, dict[str, Any]] = manifest["files"]
    planned = _entries(run, [step for step in steps if step.will_run])
    current = _entries(run, [step for step in steps if not step.will_run])

    stale = {name for name in files if name in planned and planned[name] != files[name]}
    stale |= {
        name
        for name in files
        if not name.startswith("predictions/") and not can_make((run.results / name).as_posix())
    }
    while grown := {n for n in files.keys() - stale if stale.intersection(files[n]["inputs"])}:
        stale |= grown
    if lost := [name for name in stale - current.keys() - planned.keys() if "logs/" not in name]:
        print(Words(run.settings.language)("run.removed", count=len(lost)), file=sys.stderr)
    for name in stale - current.keys():
        path = run.results / name
        if path.resolve().is_relative_to(run.results.resolve()):
            path.unlink(missing_ok=True)
        del files[name]

    trains = any(f"tables/{name}.csv" in planned for name in ("dataset", "models", "thresholds"))
    settings = run.model_settings() if trains else manifest["settings"]
    text = json.dumps({"settings": settings, "files": files | current | planned}, sort_keys=True)
    run.manifest.parent.mkdir(parents=True, exist_ok=True)
    draft = run.manifest.with_suffix(".draft")  # A kill in mid-write must not leave half a file.
    draft.write_text(text, encoding="utf-8")
    draft.replace(run.manifest)


def _entries(run: Run, steps: list[Step]) -> dict[str, dict[str, Any]]:
    def inside(paths: list[str]) -> list[str]:
        ours = (path for path in map(Path, paths) if path.is_relative_to(run.results))
        return sorted(path.relative_to(run.results).as_posix() for path in ours)

    entries: dict[str, dict[str, Any]] = {}
    for step in steps:
        # New code or another language makes no number wrong, so neither outdates other files.
        values = {k: v for k, v in (step.values or {}).items() if k not in ("code", "language")}
        digest = hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode())
        entry = {"inputs": inside(step.inputs), "values": digest.hexdigest()[:16]}
        entries |= dict.fromkeys(inside(step.outputs), entry)
        entries |= {name: {"inputs": []} for name in inside(step.logs)}
    return entries
