"""False alarms and forecast error on vehicles that no system saw, for five ways to fold the fleet.

    uv run python benchmarks/false_alarms.py data/hundredcar

It runs the workflow itself for each seed, and prints the figures of its tables.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import pandas as pd

from lane_departure.core.storage import read_table
from lane_departure.warning.system_names import PERSISTENCE

ROOT = Path(__file__).resolve().parent.parent
SEEDS = range(5)
TABLES = ("warnings", "forecast")


def run_seed(seed: int, options: argparse.Namespace) -> dict[str, pd.DataFrame]:
    """Run the workflow with `seed` and the command line's `options`, and return its test rows."""
    paths = {name: options.results / "tables" / f"{name}.csv" for name in TABLES}
    command = [sys.executable, "-m", "snakemake", *(path.as_posix() for path in paths.values())]
    command += ["--snakefile", ROOT / "Snakefile", "--configfile", options.configfile]
    command += ["--config", f"logs={options.logs}", f"seed={seed}", f"results={options.results}"]
    subprocess.run([*command, "--cores", "all"], check=True, stdout=subprocess.DEVNULL)
    return {
        name: read_table(path).query("part == 'test'").assign(seed=seed)
        for name, path in paths.items()
    }


def pooled_forecasts(forecasts: pd.DataFrame) -> pd.DataFrame:
    """Return each model's errors over all seeds, from the seeds' rows in `forecasts`."""
    weighted = forecasts.assign(
        squared_errors=forecasts["rmse"] ** 2 * forecasts["frames"],
        absolute_errors=forecasts["mae"] * forecasts["frames"],
    )
    totals = weighted.groupby("model", sort=False).sum(numeric_only=True)
    rmse = (totals["squared_errors"] / totals["frames"]) ** 0.5
    mae = totals["absolute_errors"] / totals["frames"]
    return pd.DataFrame({"rmse": rmse, "mae": mae, "ratio": rmse / rmse[PERSISTENCE]})


def main() -> None:
    """Run the workflow for each seed, and print the findings."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("logs", help="a file, folder or glob of logs")
    parser.add_argument("--configfile", type=Path, default=ROOT / "config" / "hundredcar.yaml")
    parser.add_argument("--results", type=Path, default=Path("results/false_alarms"))
    options = parser.parse_args()

    runs = [run_seed(seed, options) for seed in SEEDS]
    warnings = pd.concat([run["warnings"] for run in runs], ignore_index=True)
    forecasts = pd.concat([run["forecast"] for run in runs], ignore_index=True)
    shown = ["model", "timely", "false_alarms_per_hour", "ratio", "ratio_low", "ratio_high"]
    findings = {
        "The default seed": warnings.query("seed == 0")[shown],
        "The median over the seeds": warnings.groupby("model")[shown[1:]].median(),
        "The ratio's range": warnings.groupby("model")["ratio"].agg(["min", "max"]),
        "Judged": warnings.query("headline == 1")[["seed", "departures", "hours", "vehicles"]],
        "Recommended": warnings.query("chosen == 1")[["seed", "model"]],
        "The headline": warnings.query("headline == 1")[["seed", *shown]],
        "Forecast": pooled_forecasts(forecasts),
    }
    for title, table in findings.items():
        print(f"\n{title}\n{table.round(3).to_string()}")


if __name__ == "__main__":
    main()
