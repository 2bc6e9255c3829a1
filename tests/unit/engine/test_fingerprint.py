"""The hash of the code that a job runs."""

import ast

import pytest

from lane_departure.engine import fingerprint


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
