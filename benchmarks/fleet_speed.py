"""Times the gate, the next night and the full study on a synthetic fleet of one-hour drives.

    uv run python benchmarks/fleet_speed.py WORK_FOLDER [--gate 100 1000] [--study 100 300]
        [--beside OTHER_CHECKOUT] [--beside-up-to 100]

The numbers are hours of driving. The logs are kept in the folder, for the next call.
"""

import argparse
import json
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from lane_departure.logs.settings import Simulation
from lane_departure.logs.simulation.simulator import sides_in_words, simulate_drive
from speed import BYTES_PER_MEGABYTE, HERE, Cost, from_scratch, measure, snakemake_of

VEHICLES = 25
DRIVE = Simulation(duration=3600, rate=20, warning=0.2)
# A recorder keeps a signal to the resolution of its bus.
DECIMALS = {
    "time": 2,
    "left": 3,
    "right": 3,
    "speed": 1,
    "yaw_rate": 3,
    "confidence_left": 1,
    "confidence_right": 1,
}
SETTINGS = {
    "synthetic": True,
    "vehicle_width": 1.8,
    "log_format": {"columns": {"speed": {"column": "speed", "unit": "m/s"}}},
    # Every requirement is worked out. The limits are so low that the gate passes.
    "require": {"system": "logged", "timely": 0.05, "false_alarms_per_100km": 1000},
}


def write_drive(path: Path) -> None:
    """Write the drive whose number is the stem of `path`, unless the file is there."""
    if path.exists():
        return
    day, vehicle = divmod(int(path.stem), VEHICLES)
    log = sides_in_words(simulate_drive(DRIVE, vehicle + 1, day + 1))
    log = log[["vehicle", *DECIMALS, "turn_signal", "warning"]].round(DECIMALS)
    log.to_parquet(path, index=False, compression="zstd")


def drives(work: Path, hours: int) -> list[Path]:
    """Return the files of the first `hours` drives, which are written if need be."""
    paths = [work / "drives" / f"{number:04}.parquet" for number in range(hours)]
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        list(pool.map(write_drive, paths))
    return paths


def fleet_of(paths: list[Path], work: Path) -> Path:
    """Return a file of settings that name a folder with just these logs."""
    folder = work / "fleet"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for path in paths:
        shutil.copy2(path, folder)
    settings = work / "fleet.json"
    settings.write_text(json.dumps(SETTINGS | {"logs": str(folder)}))
    return settings


def megabytes_in(folder: Path) -> float:
    """Return the size of all files under `folder`."""
    sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
    return sum(sizes) / BYTES_PER_MEGABYTE


def print_row(task: str, hours: int, checkout: Path, cost: Cost, work: Path) -> None:
    """Print one row of the table. The results lie in the folder `run` under `work`."""
    disk = megabytes_in(work / "run") / megabytes_in(work / "fleet")
    times = f"{cost.wall:.1f} | {cost.cpu:.1f} | {cost.cpu / hours:.2f}"
    sizes = f"{cost.largest_megabytes:,.0f} | {disk:.1f}"
    print(f"| {task} | {hours:,} | {checkout.name} | {times} | {sizes} |", flush=True)


def time_gate(hours: int, checkout: Path, work: Path) -> None:
    """Time `accept` on a new folder, and then again after one more drive has arrived."""
    *paths, next_night = drives(work, hours + 1)
    command = [*snakemake_of(checkout), "accept", "--configfile", str(fleet_of(paths, work))]
    print_row("accept", hours, checkout, from_scratch(command, work / "run"), work)
    shutil.copy2(next_night, work / "fleet")
    print_row("one more hour", hours, checkout, measure(command, work / "run"), work)


def time_study(hours: int, checkout: Path, work: Path) -> None:
    """Time the whole report on a new folder."""
    command = [*snakemake_of(checkout), "--configfile", str(fleet_of(drives(work, hours), work))]
    print_row("study", hours, checkout, from_scratch(command, work / "run"), work)


def main() -> None:
    """Print what each task costs, with this checkout and any other taking turns."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--gate", type=int, nargs="*", default=[100, 1000])
    parser.add_argument("--study", type=int, nargs="*", default=[100, 300])
    parser.add_argument("--beside", type=Path, help="another checkout, with its own .venv")
    parser.add_argument("--beside-up-to", type=int, default=100, help="the most hours it can run")
    options = parser.parse_args()
    work = options.work.resolve()
    print("| Task | Hours | Checkout | Wall (s) | CPU (s) | CPU an hour | Process (MB) | Disk |")
    print("|---|--:|---|--:|--:|--:|--:|--:|")
    for time_task, sizes in ((time_gate, options.gate), (time_study, options.study)):
        for hours in sizes:
            time_task(hours, HERE.parent, work)
            if options.beside and hours <= options.beside_up_to:
                time_task(hours, options.beside, work)


if __name__ == "__main__":
    main()
