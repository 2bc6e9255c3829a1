"""Publishing, interrupted at every step that touches the disk.

The properties: nothing that cannot be made again is ever lost, and a reader sees one study whole.
"""

import errno
import hashlib
import os
import random
import shutil
from contextlib import contextmanager, suppress
from itertools import count

import pytest

from lane_departure.core.errors import InputError
from lane_departure.engine.exchange import finish_pending
from lane_departure.engine.publishing import publish, withdraw
from lane_departure.stored.manifest import WORKFLOW_FOLDER, Manifest
from lane_departure.stored.study import Study

NAMES = ["report.docx", "tables/a.csv", "tables/b.csv", "latex/x/c.tex", "predictions/d.csv"]
USERS = [*NAMES, "latex/.git/HEAD", "work/manifest.json", "work/notes.txt"]
OPERATIONS = ("rename", "replace", "link", "unlink", "mkdir", "rmdir", "fsync")


class Killed(BaseException):
    pass


@contextmanager
def before_each_operation(act):
    """Calls `act(step)` before each change to the disk, other than those of `act` itself."""
    steps = count()
    is_acting = []

    def watched(operation):
        def call(*arguments, **options):
            if not is_acting:
                is_acting.append(True)
                try:
                    act(next(steps))
                finally:
                    is_acting.clear()
            return operation(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in OPERATIONS:
            patch.setattr(os, name, watched(getattr(os, name)))
        yield


class Folder:
    """A results folder, and a plain account of what must never vanish from it."""

    def __init__(self, path):
        self.results = path / "results"
        self.build = path / "build"
        (self.results / WORKFLOW_FOLDER).mkdir(parents=True)
        self.saves = count()
        self.precious = {}

    def publish(self, files, data="A", seed=0):
        shutil.rmtree(self.build, ignore_errors=True)
        for name, content in files.items():
            (self.build / name).parent.mkdir(parents=True, exist_ok=True)
            (self.build / name).write_bytes(content)
        return self.publishing(files, data, seed)()

    def publishing(self, files, data, seed):
        built = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
        coming = Manifest(settings={"seed": seed}, data=[data])
        return lambda: publish(Study(self.results), coming, self.build, built, asked=())

    def save_as_word_does(self, name):
        content = f"the user's {next(self.saves)}".encode()
        path = self.results / name
        path.parent.mkdir(parents=True, exist_ok=True)
        self.precious.pop(path.read_bytes() if path.is_file() else None, None)  # by the user's hand
        (self.results / "~draft").write_bytes(content)
        (self.results / "~draft").replace(path)
        self.precious[content] = name

    def lost(self):
        paths = (path for path in self.results.rglob("*") if path.is_file())
        there = {
            p.read_bytes() for p in paths if not p.is_relative_to(self.results / WORKFLOW_FOLDER)
        }
        return [name for content, name in self.precious.items() if content not in there]

    def as_read(self):
        study = Study(self.results)
        return {name: study.read(name) for name in study.names}

    def in_place(self):
        paths = {name: self.results / name for name in NAMES}
        return {name: path.read_bytes() for name, path in paths.items() if path.is_file()}


def files_of(version, names=NAMES):
    return {name: f"{name} of {version}".encode() for name in names}


OLD = files_of("old", NAMES[:4])
NEW = files_of("new", NAMES[:2] + NAMES[4:])


def interrupted(tmp_path, data, act):
    """Yields a folder after each publication of NEW over OLD, with `act` at one more step."""
    for moment in count():
        folder = Folder(tmp_path / str(moment))
        acted = []
        folder.publish(OLD)
        if data != "A":
            folder.precious = {content: name for name, content in OLD.items()}
        for name, content in NEW.items():
            (folder.build / name).parent.mkdir(exist_ok=True)
            (folder.build / name).write_bytes(content)

        def at_its_moment(step, folder=folder, moment=moment, acted=acted):
            if step >= moment:
                acted.append(step)
                act(folder, step == moment)

        with suppress(Killed, OSError), before_each_operation(at_its_moment):
            folder.publishing(NEW, data, seed=1)()
        if not acted:
            assert moment > 20
            return
        yield folder


@pytest.mark.parametrize("data", ["A", "B"])
@pytest.mark.parametrize("fault", ["killed", "disk full", "locked for a moment"])
def test_wherever_publishing_stops_a_reader_sees_one_study_and_nothing_is_lost(
    tmp_path, data, fault
):
    def stop(folder, is_first):
        if fault == "killed":
            raise Killed
        if fault == "disk full" or is_first:
            raise OSError(errno.ENOSPC if fault == "disk full" else errno.EACCES, fault)

    seen = []
    for folder in interrupted(tmp_path, data, stop):
        seen.append(whole := folder.as_read())
        assert whole in (OLD, NEW) and not folder.lost()
        shown = folder.in_place().items()
        assert shown <= OLD.items() or shown <= NEW.items()
        finish_pending(folder.results)
        assert folder.in_place() == folder.as_read() == whole and not folder.lost()
    assert OLD in seen and NEW in seen


@pytest.mark.parametrize("name", ["report.docx", "tables/b.csv", "predictions/d.csv"])
def test_a_file_that_is_saved_at_any_moment_of_publishing_is_kept(tmp_path, name):
    def save(folder, is_first):
        if is_first:
            folder.save_as_word_does(name)

    for folder in interrupted(tmp_path, "A", save):
        assert not folder.lost()
        assert (folder.results / "tables/a.csv").read_bytes() == NEW["tables/a.csv"]


def test_a_reader_who_began_before_a_publication_gets_its_own_study_or_an_error(tmp_path):
    folder = Folder(tmp_path)
    folder.publish(OLD)
    reader = Study(folder.results)
    assert reader.names == OLD.keys()
    outcomes = set()

    def read(step):
        for name in OLD:
            try:
                assert reader.read(name) == OLD[name]
                outcomes.add("read")
            except InputError as error:
                outcomes.add(error.key)

    with before_each_operation(read):
        folder.publish(NEW, seed=1)
    assert outcomes == {"read", "error.study_replaced"}


@pytest.mark.parametrize("seed", range(30))
def test_no_history_of_runs_saves_and_kills_loses_what_cannot_be_made_again(tmp_path, seed):
    rng = random.Random(seed)
    folder = Folder(tmp_path)
    for turn in range(12):
        for name in rng.sample(USERS, rng.randrange(3)):
            if name != "work/manifest.json" or turn == 0:
                folder.save_as_word_does(name)
        data = rng.choice("AAB")
        kill_at = rng.choice([rng.randrange(60), 1000])
        files = files_of(f"{data} {rng.randrange(2)}", rng.sample(NAMES, rng.randint(1, 5)))
        finish_pending(folder.results)
        study = Study(folder.results)
        published = {n: study.read(n) for n in study.names if not study.is_edited(n)}
        irreplaceable = {
            content: name
            for name, content in published.items()
            if study.manifest.data != [data] or name.startswith("predictions/")
        }

        def kill(step, kill_at=kill_at):
            if step >= kill_at:
                raise Killed

        of_user = dict(folder.precious)
        folder.precious |= irreplaceable
        with suppress(Killed), before_each_operation(kill):
            if rng.random() < 0.2:
                withdraw(study, NAMES[:2], [data])
            else:
                folder.publish(files, data, seed=rng.randrange(2))
        assert not folder.lost()
        folder.precious = of_user


def test_new_numbers_from_edited_code_take_the_rest_of_the_old_study_with_them(tmp_path):
    folder = Folder(tmp_path)
    folder.publish(OLD)
    folder.publish(files_of("restyled", ["report.docx"]))
    assert folder.in_place().keys() == OLD.keys()
    folder.publish(files_of("new", ["tables/a.csv"]))
    assert folder.in_place() == files_of("new", ["tables/a.csv"])


@pytest.mark.parametrize("name", ["../outside.txt", "tables/../../outside.txt", "..\\outside.txt"])
def test_a_manifest_from_elsewhere_cannot_point_outside_its_folder(tmp_path, name):
    folder = Folder(tmp_path)
    (tmp_path / "outside.txt").write_text("mine")
    manifest = Manifest().model_copy(update={"published": {name: None}})
    (folder.results / "work/manifest.json").write_text(manifest.model_dump_json())
    folder.publish(NEW, seed=1)
    assert (tmp_path / "outside.txt").read_text() == "mine"
    assert list(folder.results.glob("earlier/*/work/manifest.json"))
