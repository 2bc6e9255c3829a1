"""Times `snakemake crossings` on synthetic logs, beside the library that only reads them.

uv run --extra vehicle python benchmarks/log_speed.py WORK_FOLDER [NAME ...] [--beside CHECKOUT]
"""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path

import can
import numpy as np
import pandas as pd
from asammdf import MDF, Signal

from lane_departure.logs.settings import Simulation
from lane_departure.logs.simulation.simulator import sides_in_words, simulate_drive
from speed import HERE, from_scratch, snakemake_of

SIGNALS = ["left", "right", "speed", "yaw_rate", "turn_signal"]
DBC = """BO_ 256 Lane: 8 X
 SG_ left : 0|16@1- (0.001,0) [0|0] "m" X
 SG_ right : 16|16@1- (0.001,0) [0|0] "m" X
BO_ 257 Car: 8 X
 SG_ speed : 0|16@1- (0.01,0) [0|0] "m/s" X
 SG_ yaw_rate : 16|16@1- (0.0001,0) [0|0] "rad/s" X
 SG_ turn_signal : 32|16@1- (1,0) [0|0] "" X
VAL_ 256 left 32767 "SNA";
VAL_ 256 right 32767 "SNA";
VAL_ 257 speed 32767 "SNA";
VAL_ 257 yaw_rate 32767 "SNA";
VAL_ 257 turn_signal 32767 "SNA";
"""
BARE_READING = {
    ".csv": "import pandas; pandas.read_csv(path, engine='pyarrow')",
    ".parquet": "import pandas; pandas.read_parquet(path)",
    ".mf4": f"import asammdf; asammdf.MDF(path).select({SIGNALS})",
    ".blf": "import can; sum(1 for _ in can.BLFReader(path))",
}


def drive(hours: int) -> pd.DataFrame:
    """At 100 Hz."""
    hour = simulate_drive(Simulation(duration=3600, rate=100))[SIGNALS]
    return pd.concat([hour] * hours).assign(time=np.arange(hours * len(hour)) / 100)


def write_mdf(path: Path, log: pd.DataFrame, other_channels: int = 0) -> None:
    time = log["time"].to_numpy()
    rng = np.random.default_rng(0)
    with MDF(version="4.10") as file:
        file.append([Signal(log[name].to_numpy(), time, name=name) for name in SIGNALS])
        for group in range(other_channels // 95):
            noise = rng.integers(0, 255, (95, len(time)), dtype=np.uint8)
            file.append([Signal(row, time, name=f"c{group}_{n}") for n, row in enumerate(noise)])
        file.save(path)


def write_blf(path: Path, log: pd.DataFrame, other_messages: int = 0) -> None:
    """Two messages are mapped."""
    others = [(512 + number, np.zeros(4, "<i2")) for number in range(other_messages)]
    path.with_suffix(".dbc").write_text(DBC)
    raw = (log[SIGNALS] / [0.001, 0.001, 0.01, 0.0001, 1]).round().fillna(32767).to_numpy("<i2")
    with can.BLFWriter(path) as writer:
        for time, row in zip(1.7e9 + log["time"], raw, strict=True):
            for key, values in ((257, row[2:]), (256, row[:2]), *others):
                data = values.tobytes().ljust(8, b"\0")
                writer(can.Message(time + 0.002 * (key == 256), key, False, data=data, channel=0))


def write_short(folder: Path) -> None:
    folder.mkdir()
    log = sides_in_words(simulate_drive(Simulation(duration=10_000)))
    for number in range(2000):
        rows = log[50 * number : 50 * (number + 1)].drop(columns=["drive", "vehicle"])
        rows.to_csv(folder / f"{number}.csv", index=False)


LOGS: dict[str, Callable[[Path], object]] = {
    "4h.csv": lambda path: drive(4).to_csv(path, index=False),
    "4h.parquet": lambda path: drive(4).to_parquet(path, index=False),
    "4h.mf4": lambda path: write_mdf(path, drive(4)),
    "4h.blf": lambda path: write_blf(path, drive(4)),
    "1h_20_messages.blf": lambda path: write_blf(path, drive(1), 18),
    "1h_2000_channels.mf4": lambda path: write_mdf(path, drive(1), 1995),
    "40h.parquet": lambda path: drive(40).to_parquet(path, index=False),
    "40h.mf4": lambda path: write_mdf(path, drive(40)),
    "2000_logs_of_50_rows": write_short,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("names", nargs="*", default=list(LOGS))
    parser.add_argument("--beside", type=Path, help="another checkout, with its own .venv")
    options = parser.parse_args()
    work = options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    print("| Logs | Tool | Wall (s) | CPU (s) | Largest process (MB) |\n|---|---|--:|--:|--:|")
    for name in options.names:
        if not (logs := work / name).exists():
            LOGS[name](logs)
        form = {"dbc": str(logs.with_suffix(".dbc"))} if logs.suffix == ".blf" else {}
        settings = ["--config", f"logs={logs}", f"log_format={json.dumps(form)}"]
        commands = {
            checkout.name: [*snakemake_of(checkout), "crossings", *settings]
            for checkout in filter(None, [HERE.parent, options.beside])
        }
        if bare := BARE_READING.get(logs.suffix):
            commands["reading alone"] = [sys.executable, "-c", f"path = {str(logs)!r}; {bare}"]
        for tool, command in commands.items():
            costs = [from_scratch(command, work / "run") for _ in range(1 if "40h" in name else 3)]
            cost = sorted(costs, key=lambda cost: cost.wall)[len(costs) // 2]
            figures = f"{cost.wall:.1f} | {cost.cpu:.1f} | {cost.largest_megabytes:,.0f}"
            print(f"| {name} | {tool} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
