"""The workers that run the jobs."""

import shutil

import pandas as pd

from lane_departure.core.checksums import checksum
from lane_departure.core.stand_in import stand_in
from lane_departure.engine.messages import REFUSAL, read_messages
from lane_departure.engine.pool import Pool
from lane_departure.steps.job import Job


def test_a_spawned_worker_refuses_a_table_edited_since_the_run_began_and_serves_on(tmp_path):
    stand_in().to_csv(table := tmp_path / "table.csv", index=False)
    source = {"file": table.name, "sha256": "", "from_logs": False, "synthetic": True}
    values = {"step": "data.load", "source": source, "checksums": {str(table): checksum(table)}}
    values["code"] = ""
    (tmp_path / "logs").mkdir()
    files = {"table": [table]}, {"rows": [tmp_path / "rows.parquet"]}
    job = Job("data.load", *files, tmp_path / "logs/load.log", tmp_path, values)
    shutil.copyfile(table, tmp_path / "first.csv")
    stand_in(300).to_csv(table, index=False)
    pool = Pool()
    try:
        assert not pool.execute(job)
        assert "changed while the run was using it" in read_messages(job.log, REFUSAL)[0]
        shutil.copyfile(tmp_path / "first.csv", table)
        assert pool.execute(job)
    finally:
        pool.close()
    assert len(pd.read_parquet(tmp_path / "rows.parquet")) == 200
