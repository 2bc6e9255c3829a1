"""Times the default run on synthetic tables, beside peers, each in an environment of its own.

    uv run python benchmarks/speed.py WORK_FOLDER [--rows 200 20000] [--no-peers]
        [--beside OTHER_CHECKOUT]

Each peer runs a bare comparison of untuned models. skore and PyCaret also run this project's own
steps, which `peers/same_steps.py` lists.

Needs Linux or macOS, and an otherwise idle machine.
"""

import argparse
import contextlib
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from lane_departure.core.stand_in import stand_in
from lane_departure.modelling.models import MODELS
from lane_departure.stored.manifest import BUILD

HERE = Path(__file__).resolve().parent
PEERS = {
    "skore": ["skore==0.28.*"],
    "pycaret": ["pycaret==3.3.2", "six", "setuptools<80"],
    "mljar": ["mljar-supervised==1.3.2"],
}
PEERS_ON_SAME_STEPS = ("skore", "pycaret")
PEERS_UP_TO_ROWS = 20_000
SAMPLE_INTERVAL = 0.2  # s
BYTES_PER_MEGABYTE = 1e6


@dataclass(frozen=True)
class Cost:
    """The time and memory that one command took, with all the processes that it started."""

    wall: float
    """The seconds on the clock."""
    cpu: float
    """The seconds on the processors."""
    all_megabytes: float
    """The peak memory of all processes together."""
    largest_megabytes: float
    """The peak memory of the largest process."""


def measure(command: list[str], folder: Path) -> Cost:
    """Run `command` in `folder` and return its cost, or exit if it fails.

    Memory is resident size, sampled five times a second over the whole process tree.
    """
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    peak_total = 0
    peak_largest = 0
    with (folder / "output.log").open("wb") as log:
        environment = os.environ | {"MPLBACKEND": "Agg", "PYTHONDONTWRITEBYTECODE": ""}
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, env=environment)
        while process.returncode is None:
            with contextlib.suppress(psutil.Error):
                root = psutil.Process(process.pid)
                processes = [root, *root.children(recursive=True)]
                sizes = [each.memory_info().rss for each in processes]
                peak_total = max(peak_total, sum(sizes))
                peak_largest = max(peak_largest, *sizes)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(SAMPLE_INTERVAL)
    wall = time.perf_counter() - start
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if process.returncode:
        sys.exit(f"Failed; see {folder / 'output.log'}")
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Cost(wall, cpu, peak_total / BYTES_PER_MEGABYTE, peak_largest / BYTES_PER_MEGABYTE)


def snakemake_of(checkout: Path) -> list[str]:
    """Return the command that runs the workflow of `checkout` on two cores, with its own Python."""
    python = sys.executable if checkout == HERE.parent else checkout.absolute() / ".venv/bin/python"
    snakefile = checkout.absolute() / "Snakefile"
    return [str(python), "-m", "snakemake", "--cores", "2", "-s", str(snakefile)]


def peer_commands(work: Path) -> dict[str, list[str]]:
    """Return each run of a peer by its name, as a command that still lacks the table's path."""
    scripts = HERE / "peers"
    grids = {name: model.grid for name, model in MODELS.items() if model.by_default == "always"}
    commands = {}
    for name in PEERS:
        python = peer_python(name, work)
        commands[name] = [python, str(scripts / f"run_{name}.py")]
        if name in PEERS_ON_SAME_STEPS:
            script = scripts / f"same_steps_{name}.py"
            commands[f"{name}-same-steps"] = [python, str(script), json.dumps(grids)]
    return commands


def peer_python(name: str, work: Path) -> str:
    """Return the Python of the peer `name`, which is installed under `work` if need be."""
    environment = work / f"env-{name}"
    python = environment / "bin" / "python"
    if not python.exists():
        subprocess.run(["uv", "venv", "-q", "--python", "3.11", environment], check=True)
        install = ["uv", "pip", "install", "-q", "--compile-bytecode", "--python", str(python)]
        subprocess.run([*install, *PEERS[name]], check=True)
    return str(python)


def from_scratch(command: list[str], folder: Path) -> Cost:
    """Empty `folder`, run `command` in it, and return the cost."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return measure(command, folder)


def median_run(costs: list[Cost]) -> Cost:
    """Return the cost of the run whose time on the clock is the median."""
    by_wall_time = sorted(costs, key=lambda cost: cost.wall)
    return by_wall_time[len(costs) // 2]


def print_costs(commands: dict[str, list[str]], rows: int, work: Path) -> None:
    """Time the tools on one table, and print a line for each.

    Args:
        commands: The command of each tool, by its name.
        rows: The size of the table that the commands read.
        work: The folder in which each tool gets a folder of its own.
    """
    folders = {name: work / f"{name}-{rows}" for name in commands}
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    # The tools take turns, so that a cold cache or a slow minute counts against no one.
    rounds = 3 if rows <= PEERS_UP_TO_ROWS else 1
    for _ in range(rounds):
        for name, command in commands.items():
            costs[name].append(from_scratch(command, folders[name]))
    for name in commands:
        cost = median_run(costs[name])
        print(
            f"| {rows:,} | {name} | {cost.wall:.1f} | {cost.cpu:.1f} "
            f"| {cost.all_megabytes:,.0f} | {cost.largest_megabytes:,.0f} "
            f"| {count_pictures(folders[name])} |",
            flush=True,
        )


def main() -> None:
    """Print the cost of each tool at each size, and then the times of reruns at the first size."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--rows", type=int, nargs="+", default=[200, 20_000, 100_000, 1_000_000])
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--beside", type=Path, help="another checkout, with its own .venv")
    options = parser.parse_args()
    work = options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    peers = {} if options.no_peers else peer_commands(work)
    checkouts = {"lane-departure": HERE.parent}
    if options.beside:
        checkouts[options.beside.name] = options.beside
    first_size = options.rows[0]

    print("| Rows | Tool | Wall (s) | CPU (s) | Peak (MB) | Largest process (MB) | PNG files |")
    print("|--:|---|--:|--:|--:|--:|--:|")
    for rows in options.rows:
        table = work / f"synthetic-{rows}.csv"
        stand_in(rows).to_csv(table, index=False)
        commands = {
            name: [*snakemake_of(checkout), "--config", f"table={table}"]
            for name, checkout in checkouts.items()
        }
        if rows <= PEERS_UP_TO_ROWS:
            commands |= {name: [*command, str(table)] for name, command in peers.items()}
        print_costs(commands, rows, work)
        if rows == first_size:
            reruns = {name: command for name, command in commands.items() if name not in peers}
    for name, command in reruns.items():
        folder = work / f"{name}-{first_size}"
        print(f"\n{name}: {time_reruns(command, folder)}")


def count_pictures(folder: Path) -> int:
    """Return the number of PNG files under `folder`, but for the copies in the build."""
    return sum(1 for path in folder.rglob("*.png") if BUILD not in path.as_posix())


def time_reruns(command: list[str], folder: Path) -> str:
    """Return a line on how long Snakemake's `command` takes in a `folder` where it has run."""

    def median_time(*target: str) -> str:
        # The target goes before the closing `--config table=...`, which would take it as a setting.
        with_target = [*command[:-2], *target, *command[-2:]]
        seconds = [measure(with_target, folder).wall for _ in range(3)]
        return f"{statistics.median(seconds):.1f} s"

    idle = median_time()
    pca = median_time("-f", "pca")
    one_figure = median_time("-f", "results/figures/fig3_mutual_information.png")
    return f"idle {idle}, -f pca {pca}, one figure {one_figure}"


if __name__ == "__main__":
    main()
