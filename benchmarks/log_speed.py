"""Times `snakemake crossings` on one long synthetic drive, and on many short ones.

uv run python benchmarks/log_speed.py WORK_FOLDER [--beside OTHER_CHECKOUT]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from lane_departure.logs.settings import Simulation
from lane_departure.logs.simulator import simulate_drive
from speed import HERE, from_scratch, snakemake_of


def write_logs(work: Path) -> dict[str, Path]:
    long, short = work / "long.csv", work / "short"
    if not short.exists():
        hour = simulate_drive(Simulation(duration=3600, rate=100))
        pd.concat([hour] * 10).assign(time=np.arange(10 * len(hour)) / 100).to_csv(
            long, index=False
        )
        short.mkdir()
        drive = simulate_drive(Simulation(duration=10_000)).drop(columns=["drive", "vehicle"])
        for number in range(2000):
            drive[50 * number : 50 * (number + 1)].to_csv(short / f"{number}.csv", index=False)
    return {"One drive of 10 h at 100 Hz": long, "2,000 logs of 50 rows": short}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--beside", type=Path, help="another checkout, with its own .venv")
    options = parser.parse_args()
    work = options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    print("| Logs | Checkout | Wall (s) | CPU (s) | Largest process (MB) |\n|---|---|--:|--:|--:|")
    for name, logs in write_logs(work).items():
        for checkout in filter(None, [HERE.parent, options.beside]):
            command = [*snakemake_of(checkout), "crossings", "--config", f"logs={logs}"]
            cost = from_scratch(command, work / "run")
            figures = f"{cost.wall:.1f} | {cost.cpu:.1f} | {cost.largest_megabytes:,.0f}"
            print(f"| {name} | {checkout.name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
