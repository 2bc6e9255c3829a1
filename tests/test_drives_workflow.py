"""Drive logs through Snakemake, as a user runs them."""

import pandas as pd
import pytest
import yaml

from conftest import Project
from lane_departure.core.storage import read_table
from lane_departure.figures.catalogue import figures_of_run
from lane_departure.logs.settings import Simulation
from lane_departure.logs.simulator import simulate_drive, simulate_fleet

SETTINGS = {"logs": "行车 logs", "models": ["logistic"], "folds": 3, "new": "new.csv"}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A whole run on a folder of synthetic logs, with a further log to score."""
    project = Project.fresh(tmp_path_factory.mktemp("logs") / "project")
    logs = project.folder / SETTINGS["logs"]
    logs.mkdir()
    for name, log in simulate_fleet(Simulation(vehicles=8, drives=1, duration=60)).groupby("drive"):
        log.to_csv(logs / f"{name}.csv", index=False)
    simulate_drive(Simulation(duration=60), vehicle=9).to_csv(
        project.folder / "new.csv", index=False
    )
    (project.folder / "config/config.yaml").write_text(yaml.safe_dump(SETTINGS))
    project.run("--cores", "2")
    return project


def test_the_report_opens_with_the_warnings_on_test_vehicles(finished):
    table = finished.table("warnings").query("part == 'test'").set_index("model")
    assert list(table.index) == ["logistic", "tlc", "tlc_kalman"]
    report = (finished.results / "report.html").read_text("utf-8")
    assert report.index(f"it warned of {table['timely']['logistic']:.0%}") < report.index("its AUC")


def test_no_vehicle_is_both_tuned_on_and_tested_and_every_departure_is_judged_once(finished):
    counts = finished.table("warnings_by_vehicle").query("model == 'logistic'")
    assert counts["vehicle"].is_unique
    assert counts["departures"].sum() == finished.table("crossings")["departure"].sum()


def test_predict_scores_a_log_row_by_row(finished):
    scored = read_table(finished.results / "predictions" / "new.csv")
    assert scored["time"].equals(pd.read_csv(finished.folder / "new.csv")["time"])
    margin = scored[["left", "right"]].min(axis=1) - 0.9
    assert scored["score"][~(margin >= 0)].isna().all()
    assert scored["score"][margin < 0.15].mean() > 10 * scored["score"][margin > 0.6].mean()


def test_a_new_timely_share_fits_nothing_again(finished):
    planned = finished.planned("--config", "timely_share=0.8")
    assert planned - {"predict"} == {"warnings", "findings", "report"} | {
        f"draw_{figure.name}" for figure in figures_of_run(True) if figure.step == "warnings"
    }


def test_a_new_horizon_labels_the_logs_again_without_reading_them(finished):
    planned = finished.planned("--config", "horizon=1.5")
    assert {"label_drives", "fit_logistic", "forecast"} <= planned
    assert "read_logs" not in planned


def test_a_removed_log_does_not_linger_in_the_results(finished, tmp_path):
    project = finished.copy(tmp_path / "copy")
    assert project.planned() == set()
    next((project.folder / SETTINGS["logs"]).iterdir()).unlink()
    assert {"read_logs", "report"} <= project.planned()


def test_simulated_drives_too_coarse_for_the_horizon_stop_with_their_rate(project):
    coarse = "simulate={vehicles: 1, rate: 1}"
    message = project.refusal("--configfile", "config/simulated.yaml", "--config", coarse)
    assert "every 1 s (1 Hz)" in message


def test_logs_that_are_refused_at_their_last_check_change_nothing(finished, tmp_path):
    project = finished.copy(tmp_path / "copy")
    before = project.everything()
    assert "need departures" in project.refusal("--config", "folds=9")
    assert project.everything() == before
    assert project.planned() == set()
