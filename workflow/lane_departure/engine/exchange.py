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
from pathlib import Path

from pydantic import BaseModel

from lane_departure.core.checksums import checksum
from lane_departure.core.errors import InputError
from lane_departure.stored.manifest import (
    EARLIER_MANIFEST,
    MANIFEST,
    PENDING,
    WORKFLOW_FOLDER,
    Manifest,
    Name,
)

_DRAFT = f"{WORKFLOW_FOLDER}/draft"
"""The folder that step 1 writes. Like `PENDING`, it has the new files under `new/`."""
_LEAVING = f"{WORKFLOW_FOLDER}/leaving"
"""Where an old file lies, out of the user's reach, for a last check before it is deleted."""


class Plan(BaseModel):
    """The files that one publication moves. Names are relative to the results folder."""

    incoming: list[Name]
    """The files to put in place."""
    outgoing: dict[Name, str | None]
    """Each file to take out. It is deleted if it has this checksum, and otherwise kept."""
    earlier: Name
    """The folder for the files that are kept."""


@dataclass
class Changes:
    """The files that were placed, removed or kept. Names are relative to the results folder."""

    placed: set[str] = field(default_factory=set)
    removed: set[str] = field(default_factory=set)
    """The files that were deleted, and not replaced."""
    kept: set[str] = field(default_factory=set)
    """The files that were moved to the folder `kept_in`."""
    kept_in: Path | None = None


def exchange(
    results: Path, plan: Plan, manifest: Manifest, build: Path, earlier_manifest: Manifest | None
) -> Changes:
    """Carry out all three steps of a publication, and return what has changed.

    Args:
        results: The results folder.
        plan: The files to put in and to take out.
        manifest: The manifest of the new study.
        build: The folder from which the incoming files are copied.
        earlier_manifest: A manifest to put beside the files that are kept, so that they open as a
            study, or None.
    """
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
        draft.rename(results / PENDING)  # This is step 2, which decides the publication.
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)
        _remove_empty_folders(results, destinations)
        raise
    return finish_pending(results)


def finish_pending(results: Path) -> Changes:
    """Carry out step 3 of any publication that is pending in `results`, and return the changes."""
    pending = results / PENDING
    changes = Changes()
    # The manifest moves last. So without it, the folder holds only leftovers.
    if (pending / "manifest.json").is_file():
        changes = _move_pending_files(results)
    if pending.exists():
        shutil.rmtree(pending)
    return changes


def _move_pending_files(results: Path) -> Changes:
    """Take the old files out, move the new ones and the manifest in, and return the changes."""
    pending = results / PENDING
    plan = Plan.model_validate_json((pending / "plan.json").read_bytes())
    waiting = [name for name in plan.incoming if _is_waiting(results, name)]
    # A killed run may have placed some new files, which must not be taken for the old ones.
    in_place = set(plan.incoming) - set(waiting)
    outgoing = {name: sha256 for name, sha256 in plan.outgoing.items() if name not in in_place}
    changes = take_out(results, outgoing, plan.earlier)

    for name in waiting:
        # If the place is taken, the user has just saved a file there. That one is kept too.
        while not _move_to_free_place(pending / "new" / name, results / name):
            changes.kept |= take_out(results, {name: None}, plan.earlier).kept
    if (pending / EARLIER_MANIFEST).is_file():
        _move_to_free_place(pending / EARLIER_MANIFEST, results / plan.earlier / EARLIER_MANIFEST)
    (pending / "manifest.json").replace(results / MANIFEST)

    _remove_empty_folders(results, plan.outgoing)
    changes.placed = set(plan.incoming)
    changes.removed -= changes.placed
    return changes


def take_out(results: Path, outgoing: Mapping[str, str | None], earlier: str) -> Changes:
    """Delete or move away each of some files, and return which were deleted and which were kept.

    Args:
        results: The results folder, to which the names are relative.
        outgoing: For each file, the checksum with which it may be deleted, or None to keep it.
        earlier: The folder to which a file moves if it does not have that checksum.
    """
    changes = Changes(kept_in=results / earlier)
    for name, sha256 in outgoing.items():
        path = results / name
        if sha256 and _has_checksum(path, sha256):
            # It is checked again once it is out of reach, in case the user saved it just now.
            path = _move(path, results / _LEAVING)
            if _has_checksum(path, sha256):
                path.unlink()
                changes.removed.add(name)
        if os.path.lexists(path):
            _keep(path, results / earlier / name)
            changes.kept.add(name)
    return changes


def write_manifest(manifest: Manifest, path: Path) -> None:
    """Write the manifest to `path` by way of a draft, so that a kill cannot leave half of it."""
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(manifest.model_dump_json(indent=1).encode())
    _flush(draft)
    draft.replace(path)


def _is_waiting(results: Path, name: str) -> bool:
    """Return whether a new file has yet to be moved to its place.

    A kill within a move can leave the file at both places. It then counts as moved.
    """
    source = results / PENDING / "new" / name
    place = results / name
    return source.is_file() and not (place.exists() and place.samefile(source))


def _write_draft(draft: Path, plan: Plan, manifest: Manifest, build: Path) -> None:
    """Fill the folder `draft` with checked copies of the new files, the plan and the manifest."""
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
    """Raise an error if one of these files is read-only or in use, or its folder is locked."""
    for name in names:
        path = results / name
        _require_folder(path.parent)
        if path.is_file() and not path.is_symlink():
            is_writable = path.stat().st_mode & stat.S_IWUSR
            if not is_writable:
                raise InputError("error.read_only", path=str(path))
            path.open("r+b").close()  # On Windows, this fails while Excel or Word has it open,
            path.replace(path)  # and this fails while a viewer has.


def _require_folder(folder: Path) -> None:
    """Make `folder` if it is missing, and raise `InputError` unless files can be put into it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise InputError("error.not_a_folder", path=str(folder)) from None
    if not os.access(folder, os.W_OK):
        raise InputError("error.locked", path=str(folder))


def _has_checksum(path: Path, sha256: str) -> bool:
    """Return whether `path` is a file with that checksum, and no link to one."""
    return path.is_file() and not path.is_symlink() and checksum(path) == sha256


def _keep(path: Path, wanted: Path) -> None:
    """Move a file to the place `wanted` under `earlier/`, where nothing is ever replaced.

    So a second `report.docx` becomes `report (2).docx`.
    """
    wanted.parent.mkdir(parents=True, exist_ok=True)
    place = wanted
    number = 1
    while os.path.lexists(place):
        number += 1
        place = wanted.with_stem(f"{wanted.stem} ({number})")
    _move(path, place)


def _move_to_free_place(source: Path, place: Path) -> bool:
    """Move `source` to `place` unless another file is there, and return whether it was moved."""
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
    """Move `source` to `place`, and return its new path.

    To another disk, only the bytes are copied, because the usual copy needs a call that Wine lacks.
    """
    return Path(shutil.move(source, place, copy_function=shutil.copyfile))


def _flush(path: Path) -> None:
    """Force a file onto the disk, or a power cut could leave an empty file under its name."""
    with path.open("r+b") as stream:
        os.fsync(stream.fileno())


def _remove_empty_folders(results: Path, names: Iterable[str]) -> None:
    """Remove the folders above the files `names`, within `results`, as far as they are empty."""
    folders: set[Path] = set()
    for name in names:
        folders.update(Path(name).parents[:-1])  # The last parent is the results folder itself.
    for folder in sorted(folders, reverse=True):  # So a folder comes after those within it.
        with suppress(OSError):  # It is not empty.
            (results / folder).rmdir()
