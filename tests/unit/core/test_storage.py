"""A table reads back as it was written, however it was put together."""

import pandas as pd
import pytest

from lane_departure.core.bundles import Bundles, write_bundle
from lane_departure.core.storage import read_table, write_table


@pytest.mark.parametrize("rows", [3, 60_000])
def test_an_empty_first_part_leaves_no_trace_in_a_csv_file(tmp_path, rows):
    table = pd.DataFrame({"drive": ["a"] * rows, "side": "left", "seconds": 0.5})
    write_table(pd.concat([table[table["seconds"] > 1], table]), tmp_path / "coverage.csv")
    pd.testing.assert_frame_equal(read_table(tmp_path / "coverage.csv"), table)


def test_bundles_join_their_tables_whatever_an_idle_one_holds(tmp_path):
    parts = [
        {},
        {"events": pd.DataFrame(columns=["drive", "time"])},
        {"events": pd.DataFrame({"drive": ["007"], "time": [1]})},
        {"events": pd.DataFrame({"drive": ["NA"], "time": [2.5]})},
    ]
    paths = [tmp_path / f"{number}.zip" for number in range(len(parts))]
    for tables, path in zip(parts, paths, strict=True):
        write_bundle(tables, path)
    expected = pd.DataFrame({"drive": ["007", "NA"], "time": [1, 2.5]})
    pd.testing.assert_frame_equal(Bundles(paths)["events"], expected)
