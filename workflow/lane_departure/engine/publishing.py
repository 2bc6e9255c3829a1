"""Decides what a finished run changes in the results folder. `exchange.py` carries that out.

One rule protects the user: a file is replaced or removed only if we published it, it is unedited,
and it can be made again. Any other file that is in the way moves to `earlier/`.
"""

from collections.abc import Collection, Mapping
from datetime import datetime
from itertools import count
from os.path import lexists
from pathlib import Path

from lane_departure.core.checksums import checksum
from lane_departure.core.presentation import Presentation
from lane_departure.engine.build import is_for_users
from lane_departure.engine.exchange import Changes, Plan, exchange, take_out, write_manifest
from lane_departure.stored.manifest import EARLIER, EARLIER_MANIFEST, MANIFEST, Manifest
from lane_departure.stored.study import Study, holds_numbers


def publish(
    study: Study, coming: Manifest, build: Path, built: Mapping[str, str], asked: Collection[str]
) -> Changes:
    """Makes the folder show the `built` files, as the study that `coming` describes.

    `built` gives the checksum of each. A file that the user has edited stays where it is, unless
    it has a new version, holds numbers, or is among those `asked` for.
    """
    results = study.folder
    then = study.manifest
    has_data = can_make_again(study, coming.data)
    is_same = is_same_study(then, coming) and not _changes_numbers(then, built)
    left_over = {
        name: sha256
        for name, sha256 in then.published.items()
        if name not in built and lexists(results / name)
    }
    staying = left_over if is_same else {}
    incoming = [
        name
        for name, sha256 in built.items()
        if not has_data or _must_be_placed(study, name, sha256, name in asked)
    ]
    outgoing = [name for name in (*left_over, *incoming) if name not in staying]
    if not study.has_manifest:
        outgoing.append(MANIFEST)  # Any file of that name is the user's.

    was_restyled = then.presentation != coming.presentation
    old_style = staying if was_restyled else staying.keys() & then.in_old_style
    update = {"published": staying | dict(built), "in_old_style": sorted(old_style)}
    manifest = coming.model_copy(update=update)
    if not incoming and not outgoing and manifest == then:
        return Changes()
    plan = Plan(
        incoming=incoming,
        outgoing=_with_checksums_if_disposable(study, outgoing, coming.data),
        earlier=_earlier_folder(study, has_data),
    )
    kept = [name for name, sha256 in plan.outgoing.items() if not sha256]
    keeps_models = any(name.startswith("models/") for name in kept)
    keeps_study = study.has_manifest and (keeps_models or (bool(kept) and not has_data))
    return exchange(results, plan, manifest, build, then if keeps_study else None)


def withdraw(study: Study, names: Collection[str], data: list[str] | None) -> Changes:
    """Takes published files away by the same rule. `data` is the run's, if it is known."""
    has_data = can_make_again(study, data)
    ours = [name for name in names if name in study.manifest.published]
    outgoing = _with_checksums_if_disposable(study, ours, data)
    changes = take_out(study.folder, outgoing, earlier := _earlier_folder(study, has_data))
    if changes.kept and not has_data and not study.manifest.earlier:
        write_manifest(study.manifest, study.folder / earlier / EARLIER_MANIFEST)
        noted = study.manifest.model_copy(update={"earlier": earlier})
        write_manifest(noted, study.folder / MANIFEST)
    return changes


def is_disposable(study: Study, name: str, data: list[str] | None) -> bool:
    """Returns whether the rule lets this file go."""
    may_go = _can_be_made_again(name, can_make_again(study, data))
    return may_go and not study.is_edited(name)


def can_make_again(study: Study, data: list[str] | None) -> bool:
    return not study.manifest.data or study.manifest.data == data


def is_same_study(then: Manifest, coming: Manifest) -> bool:
    """Returns whether they differ in no more than language and style, which change no number."""
    keys = {*then.settings, *coming.settings} - Presentation.model_fields.keys()
    same_settings = all(then.settings.get(key) == coming.settings.get(key) for key in keys)
    return same_settings and (then.sources, then.data) == (coming.sources, coming.data)


def _changes_numbers(then: Manifest, built: Mapping[str, str]) -> bool:
    """As an edit to the code can. What was made from the old numbers must not stay beside them."""
    tables = (name for name in built if holds_numbers(name) and name in then.published)
    return any(then.published[name] != built[name] for name in tables)


def _must_be_placed(study: Study, name: str, sha256: str, is_asked: bool) -> bool:
    path = study.folder / name
    if not path.is_file():
        return True
    is_new = study.manifest.published.get(name) != sha256
    return (is_new or is_asked or holds_numbers(name)) and checksum(path) != sha256


def _can_be_made_again(name: str, has_data: bool) -> bool:
    """Scores of new rows need a file that the study does not keep track of."""
    is_scratch = name.startswith("logs/") or not is_for_users(name)
    return is_scratch or (has_data and not name.startswith("predictions/"))


def _with_checksums_if_disposable(
    study: Study, names: list[str], data: list[str] | None
) -> dict[str, str | None]:
    """For each file that is there: the checksum with which it may be deleted, or else None."""
    found: dict[str, str | None] = {}
    for name in names:
        if lexists(path := study.folder / name):
            may_go = is_disposable(study, name, data)
            found[name] = (study.manifest.published[name] or checksum(path)) if may_go else None
    return found


def _earlier_folder(study: Study, has_data: bool) -> str:
    if study.manifest.earlier and not has_data:
        return study.manifest.earlier
    stamp = f"{EARLIER}/{datetime.now():%Y-%m-%d_%H%M%S}"
    names = (f"{stamp}_{number}" if number > 1 else stamp for number in count(1))
    return next(name for name in names if not lexists(study.folder / name))
