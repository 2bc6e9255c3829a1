"""False alarms and forecast error on vehicles that the models never saw, pooled over five splits.

    python benchmarks/false_alarms.py data/hundredcar

It runs the workflow itself for each seed, so it measures what a user gets. With `--reference`, it
also compares the crossings with another list of them, and draws those that the two do not share.
"""

import argparse
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "workflow"))

import numpy as np  # noqa: E402
import pandas as pd  # noqa: E402
from matplotlib.figure import Figure  # noqa: E402

from lane_departure.core.storage import read_table  # noqa: E402
from lane_departure.figures.style import BLUE, FAINT, ORANGE, WIDE, house_style  # noqa: E402
from lane_departure.warning.names import PERSISTENCE, TLC, TLC_KALMAN  # noqa: E402
from lane_departure.warning.scores import summary  # noqa: E402
from lane_departure.warning.uncertainty import vehicle_weights  # noqa: E402

SEEDS = range(5)
TABLES = ("warnings", "warnings_by_vehicle", "warning_tradeoff", "forecast")
SAME_CROSSING_WITHIN = 0.5  # s


def run_seed(seed: int, options: argparse.Namespace) -> dict[str, pd.DataFrame]:
    """One split's test rows of each table. The model that validation chose is there twice, the
    second time as `chosen`."""
    paths = {name: options.results / "tables" / f"{name}.csv" for name in TABLES}
    command = [sys.executable, "-m", "snakemake", *(path.as_posix() for path in paths.values())]
    command += ["--snakefile", ROOT / "Snakefile", "--cores", options.cores, "--quiet", "all"]
    command += ["--configfile", options.configfile, "--config", f"logs={options.logs}"]
    subprocess.run([*command, f"seed={seed}", f"results={options.results}"], check=True)
    tables = {name: read_table(path).query("part == 'test'") for name, path in paths.items()}
    marked = {}
    for name, table in tables.items():
        chooser = tables["forecast" if name == "forecast" else "warnings"]
        chosen = table[table["model"] == chooser.query("chosen == 1")["model"].iloc[0]]
        marked[name] = pd.concat([table, chosen.assign(model="chosen")]).assign(seed=seed)
    return marked


def at_operating_points(counts: pd.DataFrame) -> pd.DataFrame:
    """With the thresholds that validation set. A vehicle tested twice is resampled as one."""
    totals = {
        str(model): rows.groupby("vehicle").sum(numeric_only=True)
        for model, rows in counts.groupby("model", sort=False)
    }
    weights = vehicle_weights(len(totals[TLC]), seed=0)
    table = pd.DataFrame({m: summary(rows, totals[TLC], weights) for m, rows in totals.items()})
    filtered = summary(totals["chosen"], totals[TLC_KALMAN], weights)
    table["chosen, against tlc_kalman"] = pd.Series(filtered)
    return table.T


def at_equal_share(curves: pd.DataFrame, points: pd.DataFrame) -> pd.DataFrame:
    """Read off the pooled test curves where each is exactly as timely as the target.

    Thresholds from validation miss the target a little on test vehicles, each by its own amount.
    This removes that luck from the comparison; it is no operating point that could be deployed.
    """
    sizes = points.query("model == @TLC")[["seed", "departures", "hours"]]
    curves = curves.merge(sizes, on="seed")
    curves["warned"] = curves["timely"] * curves["departures"]
    curves["false_alarms"] = curves["false_alarms_per_hour"] * curves["hours"]
    rates = {}
    for model, rows in curves.groupby("model", sort=False):
        pooled = rows.groupby("target").sum(numeric_only=True)
        timely, rate = pooled.eval("warned / departures"), pooled.eval("false_alarms / hours")
        rates[model] = np.interp(points["target"].iloc[0], np.array(timely), np.array(rate))
    table = pd.DataFrame({"false_alarms_per_hour": rates})
    return table.assign(ratio=table["false_alarms_per_hour"] / rates[TLC])


def pooled_forecasts(forecasts: pd.DataFrame) -> pd.DataFrame:
    weighted = forecasts.assign(
        squares=forecasts["rmse"] ** 2 * forecasts["frames"],
        sizes=forecasts["mae"] * forecasts["frames"],
    )
    totals = weighted.groupby("model", sort=False).sum(numeric_only=True)
    rmse = (totals["squares"] / totals["frames"]) ** 0.5
    mae = totals["sizes"] / totals["frames"]
    return pd.DataFrame({"rmse": rmse, "mae": mae, "ratio": rmse / rmse[PERSISTENCE]})


def unmatched(these: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """The crossings that the other list lacks."""
    pairs = these.reset_index().merge(others, on=["drive", "side"])
    close = (pairs["time_x"] - pairs["time_y"]).abs() <= SAME_CROSSING_WITHIN
    return these.drop(index=pairs["index"][close].unique())


def compare_crossings(results: Path, reference_file: Path) -> None:
    ours, reference = read_table(results / "tables" / "crossings.csv"), read_table(reference_file)
    missed, added = unmatched(reference, ours), unmatched(ours, reference)
    print(f"\nFound {len(reference) - len(missed)} of {len(reference)}, and {len(added)} more.")
    cases = pd.concat([missed.assign(only="reference"), added.assign(only="here")])
    cases = cases.sample(min(len(cases), 12), random_state=0).sort_values(["only", "drive"])
    if cases.empty:
        return
    tracks = read_table(results / "work" / "tracks.parquet")
    rows = -(-len(cases) // 3)
    with house_style():
        figure = Figure((WIDE, 1.5 * rows + 0.6), layout="constrained")
        grid = figure.subplots(rows, 3, sharex=True, sharey=True, squeeze=False)
        for axes, (_, case) in zip(grid.flat, cases.iterrows(), strict=False):
            track = tracks[tracks["drive"] == case["drive"]]
            time = track["time"] - case["time"]
            for side, colour in (("left", BLUE), ("right", ORANGE)):
                axes.plot(time, track[f"margin_{side}"], ".", color=colour, ms=3, label=side)
            axes.axhspan(-1, 0, color=FAINT, zorder=0)
            title = f"{case['drive']}, {case['time']:.0f} s, {case['side']}\nonly {case['only']}"
            axes.set(title=title, xlim=(-3, 3), ylim=(-1, 3))
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
        figure.supxlabel("Time from the crossing (s)")
        figure.supylabel("Margin to each line (m), believed samples only")
        figure.savefig(results / "disagreements.png", dpi=130)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("logs", help="a file, folder or glob of logs")
    parser.add_argument("--configfile", type=Path, default=ROOT / "config" / "hundredcar.yaml")
    parser.add_argument("--results", type=Path, default=Path("results/false_alarms"))
    parser.add_argument("--cores", default="all")
    parser.add_argument("--reference", type=Path, help="a CSV of crossings: drive, time, side")
    options = parser.parse_args()

    runs = [run_seed(seed, options) for seed in SEEDS]
    tables = {name: pd.concat([run[name] for run in runs], ignore_index=True) for name in TABLES}
    by_seed = tables["warnings"].query("model in ('chosen', @TLC)")
    findings = {
        "Each split": by_seed[["seed", "model", "timely", "false_alarms_per_hour", "ratio"]],
        "At the operating points": at_operating_points(tables["warnings_by_vehicle"]),
        "At an equal timely share": at_equal_share(tables["warning_tradeoff"], tables["warnings"]),
        "Forecast": pooled_forecasts(tables["forecast"]),
    }
    for title, table in findings.items():
        print(f"\n{title}\n{table.round(3).to_string()}")
    if options.reference:
        compare_crossings(options.results, options.reference)


if __name__ == "__main__":
    main()
