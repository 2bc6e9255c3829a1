"""Fingerprints, contracts and settings as typed, without running Snakemake."""

import ast
import shutil

import pandas as pd
import pytest
import yaml

from lane_departure.core.checksums import checksum
from lane_departure.core.contracts import CONTRACTS, check_columns
from lane_departure.core.stand_in import stand_in
from lane_departure.engine import fingerprint
from lane_departure.engine.messages import REFUSAL, read_messages
from lane_departure.engine.pool import Pool
from lane_departure.engine.spelling import as_typed
from lane_departure.figures.catalogue import FIGURES
from lane_departure.report.tables_needed import paper_tables, report_tables
from lane_departure.steps.job import Job


@pytest.mark.parametrize(
    "line",
    [
        "import lane_departure.core.rows",
        "from lane_departure.core import errors, rows",
        "from ..core.rows import Rows",
        "def late():\n    if True:\n        from lane_departure.core import (\n rows as r)",
    ],
)
def test_the_fingerprint_follows_every_form_of_import(line):
    names = fingerprint._imported_names(ast.parse(line), "lane_departure.steps")
    files = {path for name in names for path in fingerprint._library_files(name)}
    assert {fingerprint.LIBRARY / f"core/{name}.py" for name in ("rows", "__init__")} <= files


def test_a_table_that_breaks_its_contract_is_not_written():
    check_columns("pca", ["cumulative", "component", "explained"], by_paper=False)
    with pytest.raises(ValueError, match="cumulative"):
        check_columns("pca", ["component", "explained"], by_paper=False)


def test_the_reports_ask_only_for_declared_tables_and_columns():
    assert {*report_tables(FIGURES), *paper_tables()} <= CONTRACTS.keys()
    assert sum(not figure.logs_only for figure in FIGURES) == 25
    lookups = [
        call
        for path in (fingerprint.LIBRARY / "report").glob("*.py")
        for call in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(call, ast.Call) and ast.unparse(call.func).startswith("page.record")
        if isinstance(call.args[0], ast.Constant)
    ]
    assert len(lookups) > 50
    for call in lookups:
        assert {each.arg for each in call.keywords} <= set(CONTRACTS[call.args[0].value].names())


def test_settings_keep_the_spelling_that_was_typed(tmp_path):
    path = tmp_path / "config.yaml"
    path.write_text("results: 2024_10\nread: {sheet: 2024-10-01}\nignore: [0501]\nseed: 1_0")
    config = yaml.safe_load(path.read_text()) | {"label": "Event", "seed": 3}
    assert as_typed(config, [path], ["label=Event #1"]) == {
        "results": "2024_10", "read": {"sheet": "2024-10-01"}, "ignore": ["0501"], "seed": 3,
        "label": "Event #1",
    }  # fmt: skip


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
