"""The reports read only what the tables hold."""

import ast

from lane_departure.core.contracts import CONTRACTS
from lane_departure.engine import fingerprint
from lane_departure.figures.catalogue import FIGURES
from lane_departure.report.tables_needed import paper_tables, report_tables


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
