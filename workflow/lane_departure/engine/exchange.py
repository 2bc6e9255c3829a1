"""Exchanges one set of published files for another, so that a reader sees all of it or none.

1. The new files, their manifest and the plan are written aside. A full disk stops it here.
2. That folder is renamed to `pending`. From this moment, readers see the new study.
3. The old files are taken out, and then the new ones are moved in. The manifest comes last.

Step 3 only renames, and can be repeated. So the next run finishes what a killed one left.
"""

import os
import shutil
import stat
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from pydantic import BaseModel

from lane_departure.core.checksums import checksum
from lane_departure.core.errors import InputError
from lane_departure.stored.manifest import (
    EARLIER_MANIFEST,
    HOME,
    MANIFEST,
    PENDING,
    Manifest,
    Name,
)

_DRAFT = f"{HOME}/draft"
_LEAVING = f"{HOME}/leaving"


class Plan(BaseModel):
    incoming: list[Name]
    outgoing: dict[Name, str | None]
    """Each file to take out. It is deleted if it has this checksum, and otherwise kept."""
    earlier: Name
    """Where to keep them."""


@dataclass
class Changes:
    """Names are relative to the results folder."""

    placed: set[str] = field(default_factory=set)
    removed: set[str] = field(default_factory=set)
    kept: set[str] = field(default_factory=set)
    kept_in: Path | None = None


def exchange(
    results: Path, plan: Plan, manifest: Manifest, build: Path, earlier_manifest: Manifest | None
) -> Changes:
    """Carries out the plan. An `earlier_manifest` goes along with the files that are kept."""
    draft = results / _DRAFT
    to_keep = [f"{plan.earlier}/{name}" for name, sha256 in plan.outgoing.items() if not sha256]
    destinations = [MANIFEST, *plan.incoming, *to_keep]
    _require_movable(results, plan.outgoing)
    try:
        _write_draft(draft, plan, manifest, build)
        if earlier_manifest:
            write_manifest(earlier_manifest, draft / EARLIER_MANIFEST)
        for name in destinations:
            _require_folder((results / name).parent)
        draft.rename(results / PENDING)
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)
        _remove_empty_folders(results, destinations)
        raise
    return finish_pending(results)


def finish_pending(results: Path) -> Changes:
    """Carries out the publication that is decided, if there is one."""
    pending = results / PENDING
    changes = Changes()
    if (pending / "manifest.json").is_file():
        plan = Plan.model_validate_json((pending / "plan.json").read_bytes())
        waiting = [name for name in plan.incoming if _is_waiting(results, name)]
        in_place = set(plan.incoming) - set(waiting)
        outgoing = {name: plan.outgoing[name] for name in plan.outgoing if name not in in_place}
        changes = take_out(results, outgoing, plan.earlier)
        for name in waiting:
            while not _move_to_free_place(pending / "new" / name, results / name):
                changes.kept |= take_out(results, {name: None}, plan.earlier).kept
        if (pending / EARLIER_MANIFEST).is_file():
            _move_to_free_place(
                pending / EARLIER_MANIFEST, results / plan.earlier / EARLIER_MANIFEST
            )
        (pending / "manifest.json").replace(results / MANIFEST)
        _remove_empty_folders(results, plan.outgoing)
        changes.placed = set(plan.incoming)
        changes.removed -= changes.placed
    if pending.exists():
        shutil.rmtree(pending)
    return changes


def take_out(results: Path, outgoing: Mapping[str, str | None], earlier: str) -> Changes:
    """Deletes each file that has the checksum given for it, and moves the others to `earlier`."""
    changes = Changes(kept_in=results / earlier)
    for name, sha256 in outgoing.items():
        path = results / name
        if sha256 and _has_checksum(path, sha256):
            # It is looked at again once it is out of reach, in case it was saved just now.
            path = _move(path, results / _LEAVING)
            if _has_checksum(path, sha256):
                path.unlink()
                changes.removed.add(name)
        if os.path.lexists(path):
            _keep(path, results / earlier / name)
            changes.kept.add(name)
    return changes


def write_manifest(manifest: Manifest, path: Path) -> None:
    draft = path.with_name(f".{path.name}.draft")  # A kill must not leave half a manifest.
    draft.write_bytes(manifest.model_dump_json(indent=1).encode())
    _flush(draft)
    draft.replace(path)


def _is_waiting(results: Path, name: str) -> bool:
    """A kill within a move can leave the file at both places."""
    source = results / PENDING / "new" / name
    place = results / name
    return source.is_file() and not (place.exists() and place.samefile(source))


def _write_draft(draft: Path, plan: Plan, manifest: Manifest, build: Path) -> None:
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    for name in plan.incoming:
        copy = draft / "new" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(build / name, copy)
        _flush(copy)
        if checksum(copy) != manifest.published[name]:
            raise InputError("error.changed_meanwhile", path=str(build / name))
    (draft / "plan.json").write_bytes(plan.model_dump_json().encode())
    _flush(draft / "plan.json")
    write_manifest(manifest, draft / "manifest.json")


def _require_movable(results: Path, names: Iterable[str]) -> None:
    for name in names:
        path = results / name
        _require_folder(path.parent)
        if path.is_file() and not path.is_symlink():
            if not path.stat().st_mode & stat.S_IWUSR:
                raise InputError("error.read_only", path=str(path))
            path.open("r+b").close()  # On Windows, this fails while Excel or Word has it open,
            path.replace(path)  # and this while a viewer has.


def _require_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise InputError("error.not_a_folder", path=str(folder)) from None
    if not os.access(folder, os.W_OK):
        raise InputError("error.locked", path=str(folder))


def _has_checksum(path: Path, sha256: str) -> bool:
    return path.is_file() and not path.is_symlink() and checksum(path) == sha256


def _keep(path: Path, wanted: Path) -> None:
    """Nothing under `earlier/` is ever replaced, so a second file of a name gets a number."""
    places = (wanted.with_stem(f"{wanted.stem} ({n})") if n > 1 else wanted for n in count(1))
    wanted.parent.mkdir(parents=True, exist_ok=True)
    _move(path, next(place for place in places if not os.path.lexists(place)))


def _move_to_free_place(source: Path, place: Path) -> bool:
    """Returns False, and moves nothing, if another file has that place."""
    place.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, place)  # Unlike a rename, it cannot overwrite what was saved just now.
    except OSError:  # The place is taken, or the disk has no links, like a memory stick.
        if os.path.lexists(place):
            return False
        _move(source, place)
    else:
        source.unlink()
    return True


def _move(source: Path, place: Path) -> Path:
    """To another disk, it copies just the bytes. The usual copy needs a call that Wine lacks."""
    return Path(shutil.move(source, place, copy_function=shutil.copyfile))


def _flush(path: Path) -> None:
    """Or a power cut could leave an empty file under the name of a whole one."""
    with path.open("r+b") as stream:
        os.fsync(stream.fileno())


def _remove_empty_folders(results: Path, names: Iterable[str]) -> None:
    folders = {parent for name in names for parent in Path(name).parents[:-1]}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):  # Only what is empty goes.
            (results / folder).rmdir()
