"""The workers that run the jobs."""

import shutil
import signal
import sys
import time

import pandas as pd
import psutil
import pytest

from lane_departure.core.checksums import checksum
from lane_departure.core.stand_in import stand_in
from lane_departure.engine.messages import REFUSAL, read_messages
from lane_departure.engine.pool import Pool, WorkerDiedError
from lane_departure.steps.job import Job

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")


@pytest.fixture
def job(tmp_path):
    stand_in().to_csv(table := tmp_path / "table.csv", index=False)
    source = {"file": table.name, "sha256": "", "from_logs": False, "synthetic": True}
    values = {"step": "data.load", "source": source, "checksums": {str(table): checksum(table)}}
    values["code"] = ""
    (tmp_path / "logs").mkdir()
    files = {"table": [table]}, {"rows": [tmp_path / "rows.parquet"]}
    return Job("data.load", *files, tmp_path / "logs/load.log", tmp_path, values)


@pytest.fixture
def pool(tmp_path, monkeypatch):
    """Its workers can import the modules that a test writes."""
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    yield (pool := Pool())
    pool.close()


def forker_and_workers(count):
    """Waits until that many workers have started."""
    (forker,) = (child for child in psutil.Process().children() if "--fork" in child.cmdline())
    deadline = time.monotonic() + 120
    while len(forker.children()) < count and time.monotonic() < deadline:
        time.sleep(0.02)
    return forker, sorted(forker.children(), key=lambda worker: (worker.create_time(), worker.pid))


def test_a_spawned_worker_refuses_a_table_edited_since_the_run_began_and_serves_on(
    pool, job, tmp_path
):
    (table,) = job.input["table"]
    shutil.copyfile(table, tmp_path / "first.csv")
    stand_in(300).to_csv(table, index=False)
    assert not pool.execute(job)
    assert "changed while the run was using it" in read_messages(job.log, REFUSAL)[0]
    shutil.copyfile(tmp_path / "first.csv", table)
    assert pool.execute(job)
    assert len(pd.read_parquet(tmp_path / "rows.parquet")) == 200


@on_linux
def test_the_libraries_start_no_thread_that_would_keep_the_workers_from_being_forks(pool, job):
    pool.warm_up([["steps.data.load", "figures.render"], ["steps.models.fit", "report.pdf"]])
    forker, workers = forker_and_workers(2)
    assert pool.execute(job)
    assert forker.num_threads() == 1
    assert [worker.cmdline() for worker in workers] == [forker.cmdline()] * 2
    assert any("sklearn" in region.path for region in workers[1].memory_maps())


@on_linux
def test_beside_a_live_thread_a_worker_is_started_afresh(pool, job, tmp_path):
    thread = "import threading\nthreading.Timer(600, print).start()"
    (tmp_path / "starts_a_thread.py").write_text(thread)
    pool.warm_up([["starts_a_thread"], []])
    assert pool.execute(job)
    _, workers = forker_and_workers(2)
    assert "--fork" not in workers[0].cmdline()


@on_linux
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM"])
def test_a_killed_fork_is_reported_with_its_code_and_the_others_serve_on(pool, job, name):
    pool.warm_up([[], []])
    _, workers = forker_and_workers(2)
    workers[0].send_signal(signal.Signals[name])
    with pytest.raises(WorkerDiedError) as death:
        pool.execute(job)
    assert death.value.code == -signal.Signals[name]
    assert pool.execute(job)


@on_linux
def test_a_forker_that_is_killed_while_it_imports_fails_the_waiting_job(pool, job, tmp_path):
    (tmp_path / "dies.py").write_text("import os\nos.kill(os.getpid(), 9)")
    pool.warm_up([["dies"], []])
    with pytest.raises(WorkerDiedError, match="-9"):
        pool.execute(job)


@on_linux
def test_closing_ends_every_process_even_during_an_import(pool, tmp_path):
    (tmp_path / "never_ends.py").write_text("while True: pass")
    pool.warm_up([[], ["never_ends"]])
    forker, workers = forker_and_workers(1)
    pool.close()
    assert [process.is_running() for process in (forker, *workers)] == [False, False]


def test_a_module_that_cannot_be_imported_ahead_fails_no_other_job(pool, job, tmp_path):
    (tmp_path / "broken.py").write_text("raise KeyError")
    pool.warm_up([["broken"], []])
    assert pool.execute(job)
