"""False alarms and forecast error on vehicles that no system saw, pooled over five splits.

    uv run python benchmarks/false_alarms.py data/hundredcar

It runs the workflow itself for each seed, so it measures what a user gets.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from lane_departure.core.storage import read_table
from lane_departure.warning.curves import read_at
from lane_departure.warning.names import PERSISTENCE
from lane_departure.warning.rules import TLC

ROOT = Path(__file__).resolve().parents[1]
SEEDS = range(5)
TABLES = ("warnings", "warning_tradeoff", "forecast")


def run_seed(seed: int, options: argparse.Namespace) -> dict[str, pd.DataFrame]:
    """One split's test rows of each table. What validation chose is there again, as `chosen`."""
    paths = {name: options.results / "tables" / f"{name}.csv" for name in TABLES}
    command = [sys.executable, "-m", "snakemake", *(path.as_posix() for path in paths.values())]
    command += ["--snakefile", ROOT / "Snakefile", "--configfile", options.configfile]
    command += ["--config", f"logs={options.logs}", f"seed={seed}", f"results={options.results}"]
    subprocess.run([*command, "--cores", "all"], check=True, stdout=subprocess.DEVNULL)
    tables = {name: read_table(path).query("part == 'test'") for name, path in paths.items()}
    marked = {}
    for name, table in tables.items():
        chooser = tables["forecast" if name == "forecast" else "warnings"]
        chosen = table[table["model"] == chooser.query("chosen == 1")["model"].iloc[0]]
        marked[name] = pd.concat([table, chosen.assign(model="chosen")]).assign(seed=seed)
    return marked


def pooled_warnings(points: pd.DataFrame, curves: pd.DataFrame) -> pd.DataFrame:
    """At the thresholds that validation set, and where each test curve is as timely as the target.

    Thresholds from validation miss the target on test vehicles, each by its own amount. Reading
    the curves removes that luck, but gives no operating point that could be deployed.
    """

    def at_target(point: "pd.Series[float]") -> float:
        own = curves[(curves["model"] == point["model"]) & (curves["seed"] == point["seed"])]
        curve = (own[name].to_numpy()[None] for name in ("timely", "false_alarms_per_hour"))
        rate = read_at(next(curve), next(curve), np.array([[point["target"]]]))
        return float(rate[0, 0] * point["hours"])

    counts = points.assign(
        warned=points["timely"] * points["departures"],
        equal=[at_target(point) for _, point in points.iterrows()],
    )
    summed = ["warned", "departures", "false_alarms", "equal", "hours"]
    totals = counts.groupby("model", sort=False)[summed].sum(skipna=False)
    by_seed = counts.pivot_table("equal", "seed", "model")
    ratios = by_seed.div(by_seed[TLC], axis=0)
    return pd.DataFrame(
        {
            "timely": totals["warned"] / totals["departures"],
            "false_per_hour": totals["false_alarms"] / totals["hours"],
            "at_equal_share": totals["equal"] / totals["hours"],
            "ratio": totals["equal"] / totals["equal"][TLC],
            "lowest": ratios.min(),
            "highest": ratios.max(),
        }
    )


def pooled_forecasts(forecasts: pd.DataFrame) -> pd.DataFrame:
    weighted = forecasts.assign(
        squares=forecasts["rmse"] ** 2 * forecasts["frames"],
        sizes=forecasts["mae"] * forecasts["frames"],
    )
    totals = weighted.groupby("model", sort=False).sum(numeric_only=True)
    rmse = (totals["squares"] / totals["frames"]) ** 0.5
    mae = totals["sizes"] / totals["frames"]
    return pd.DataFrame({"rmse": rmse, "mae": mae, "ratio": rmse / rmse[PERSISTENCE]})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("logs", help="a file, folder or glob of logs")
    parser.add_argument("--configfile", type=Path, default=ROOT / "config" / "hundredcar.yaml")
    parser.add_argument("--results", type=Path, default=Path("results/false_alarms"))
    options = parser.parse_args()

    runs = [run_seed(seed, options) for seed in SEEDS]
    tables = {name: pd.concat([run[name] for run in runs], ignore_index=True) for name in TABLES}
    chosen = tables["warnings"].query("chosen == 1 and model != 'chosen'")
    findings = {
        "Recommended": chosen[["seed", "model", "timely", "false_alarms_per_hour", "ratio"]],
        "Pooled": pooled_warnings(tables["warnings"], tables["warning_tradeoff"]),
        "Forecast": pooled_forecasts(tables["forecast"]),
    }
    for title, table in findings.items():
        print(f"\n{title}\n{table.round(3).to_string()}")


if __name__ == "__main__":
    main()
