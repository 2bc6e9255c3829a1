"""A drive that is cleaned leg by leg gives what it would have given whole."""

import numpy as np
import pandas as pd
import pytest

from lane_departure.logs.drives import legs
from lane_departure.logs.recordings.formats import table_logs
from lane_departure.logs.settings import DriveSettings, Simulation
from lane_departure.logs.simulation.simulator import sides_in_words, simulate_drive
from lane_departure.warning.driving import Driving
from lane_departure.warning.events import events_of
from lane_departure.warning.system_runs import logged_system_runs
from support.logs import process, summed_up


def on_change(switch):
    return switch.where(switch != switch.shift())


def long_log(seed):
    """A synthetic hour with a long loss of each signal, and switches that are logged sparsely."""
    rng = np.random.default_rng(seed)
    log = sides_in_words(simulate_drive(Simulation(duration=3600, warning=0.3, seed=seed)))
    log.loc[8000:22000, "warning"] = "off"
    log["warning"] = [on_change(log["warning"]), log["warning"].mask(log["warning"] == "off")][
        seed % 2
    ]
    for columns in (["left", "right"], ["confidence_left"], ["turn_signal"], ["speed"]):
        start = rng.integers(len(log))
        log.loc[start : start + rng.integers(9000), columns] = np.nan
    parked = rng.integers(len(log))
    return log.drop(range(parked, parked + 4000), errors="ignore")


@pytest.mark.parametrize("seed", range(4))
def test_legs_give_the_tables_of_the_whole_drive(tmp_path, monkeypatch, seed):
    path = tmp_path / "drive.parquet"
    long_log(seed).to_parquet(path, index=False)
    departures = process(path, tmp_path)["crossings"].query("departure == 1")
    departures[::3].assign(verdict="tracker_error").to_csv(tmp_path / "review.csv", index=False)
    departures[1::3].to_csv(tmp_path / "changes.csv", index=False)
    options = {"review": str(tmp_path / "review.csv"), "lane_changes": {"file": "changes.csv"}}

    def results():
        tables = process(path, tmp_path, **options)
        (system_run,) = logged_system_runs(Driving(tables, DriveSettings()))
        (system,) = summed_up(system_run)
        return tables | {
            "events": events_of(system_run),
            "coverage": system_run.coverage.table().reset_index(drop=True),
            "totals": system.table("totals"),
        }

    whole = results()
    monkeypatch.setattr(legs, "MOST_ROWS_UNCUT", 10_000)
    monkeypatch.setattr(legs, "ROWS_PER_LEG", 4000)
    monkeypatch.setattr(table_logs, "_PIECE_ROWS", 7000)
    in_legs = results()
    assert len(in_legs["account"]) > len(whole["account"])  # Its spans are cut between the legs.
    for name in ("listed", "reviewed", "log_drives", "tracks", "events", "coverage", "totals"):
        pd.testing.assert_frame_equal(in_legs[name], whole[name], atol=1.1e-3, obj=name)
