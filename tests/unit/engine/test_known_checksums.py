"""A file is read only if it may have changed, and then it always is."""

import hashlib
import os
import sys
import time

import pytest

from lane_departure.engine import known_checksums
from lane_departure.engine.known_checksums import KnownChecksums

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows reads every file.")


@pytest.fixture
def reads(monkeypatch):
    files = []
    read = known_checksums.checksum
    monkeypatch.setattr(known_checksums, "checksum", lambda path: files.append(path) or read(path))
    return files


def in_a_run(file):
    known = KnownChecksums(file.with_name("known.json"))
    sha256 = known.of(file)
    known.save()
    return sha256


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "log.csv"
    path.write_bytes(b"1.50")
    time.sleep(0.15 if path.stat().st_ctime_ns % 10**9 else 2.1)
    return path


def test_an_unchanged_file_is_read_once(log, reads):
    assert in_a_run(log) == in_a_run(log) == hashlib.sha256(b"1.50").hexdigest()
    assert reads == [log]


def edit_in_place(path):
    with path.open("r+b") as stream:
        stream.write(b"1.75")


def replace(path):
    path.with_name("draft").write_bytes(b"1.75")
    path.with_name("draft").replace(path)


@pytest.mark.parametrize("change", [edit_in_place, replace])
def test_a_change_is_noticed_though_the_size_and_the_date_are_put_back(log, change):
    in_a_run(log)
    before = log.stat()
    change(log)
    os.utime(log, ns=(before.st_atime_ns, before.st_mtime_ns))
    time.sleep(0.15)
    assert in_a_run(log) == hashlib.sha256(b"1.75").hexdigest()


def test_a_file_that_could_change_under_the_same_date_is_not_remembered(log, reads, monkeypatch):
    monkeypatch.setattr(time, "time_ns", lambda: log.stat().st_ctime_ns + 1)
    in_a_run(log)
    monkeypatch.setattr(time, "time_ns", lambda: log.stat().st_ctime_ns + 10**10)
    in_a_run(log)
    assert reads == [log, log]


@pytest.mark.parametrize("content", ["", "[1]", '{"a"', "7"])
def test_a_damaged_list_is_passed_over(log, content):
    log.with_name("known.json").write_text(content)
    assert in_a_run(log) == hashlib.sha256(b"1.50").hexdigest()
