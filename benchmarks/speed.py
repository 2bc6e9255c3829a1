"""Times the default run on synthetic tables, beside peers, each in an environment of its own.

    uv run python benchmarks/speed.py WORK_FOLDER [--rows 200 20000] [--no-peers]
        [--beside OTHER_CHECKOUT]

Needs Linux or macOS, and an otherwise idle machine.
"""

import argparse
import contextlib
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
from lane_departure.stored.manifest import BUILD

HERE = Path(__file__).resolve().parent
PEERS = {
    "skore": ["skore==0.28.*"],
    "pycaret": ["pycaret==3.3.2", "six", "setuptools<80"],
    "mljar": ["mljar-supervised==1.3.2"],
}
PEERS_UP_TO_ROWS = 20_000


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    all_megabytes: float
    largest_megabytes: float


def measure(command: list[str], folder: Path) -> Cost:
    """Memory is resident size, sampled five times a second over the whole process tree."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    together = largest = 0
    with (folder / "output.log").open("wb") as log:
        environment = os.environ | {"MPLBACKEND": "Agg", "PYTHONDONTWRITEBYTECODE": ""}
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, env=environment)
        while process.returncode is None:
            with contextlib.suppress(psutil.Error):
                root = psutil.Process(process.pid)
                sizes = [each.memory_info().rss for each in (root, *root.children(recursive=True))]
                together = max(together, sum(sizes))
                largest = max(largest, *sizes)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
    wall = time.perf_counter() - start
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if process.returncode:
        sys.exit(f"Failed; see {folder / 'output.log'}")
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Cost(wall, cpu, together / 1e6, largest / 1e6)


def snakemake_of(checkout: Path) -> list[str]:
    python = sys.executable if checkout == HERE.parent else checkout.absolute() / ".venv/bin/python"
    return [
        str(python),
        "-m",
        "snakemake",
        "--cores",
        "2",
        "-s",
        str(checkout.absolute() / "Snakefile"),
    ]


def peer_command(name: str, work: Path) -> list[str]:
    python = work / f"env-{name}" / "bin" / "python"
    if not python.exists():
        subprocess.run(["uv", "venv", "-q", "--python", "3.11", python.parents[1]], check=True)
        install = ["uv", "pip", "install", "-q", "--compile-bytecode", "--python", str(python)]
        subprocess.run([*install, *PEERS[name]], check=True)
    return [str(python), str(HERE / "peers" / f"run_{name}.py")]


def from_scratch(command: list[str], folder: Path) -> Cost:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return measure(command, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--rows", type=int, nargs="+", default=[200, 20_000, 100_000, 1_000_000])
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--beside", type=Path, help="another checkout, with its own .venv")
    options = parser.parse_args()
    work = options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    peers = {} if options.no_peers else {name: peer_command(name, work) for name in PEERS}

    print("| Rows | Tool | Wall (s) | CPU (s) | Peak (MB) | Largest process (MB) | PNG files |")
    print("|--:|---|--:|--:|--:|--:|--:|")
    for rows in options.rows:
        table = work / f"synthetic-{rows}.csv"
        stand_in(rows).to_csv(table, index=False)
        checkouts = {"lane-departure": HERE.parent}
        checkouts |= {options.beside.name: options.beside} if options.beside else {}
        commands = {
            name: [*snakemake_of(each), "--config", f"table={table}"]
            for name, each in checkouts.items()
        }
        if rows <= PEERS_UP_TO_ROWS:
            commands |= {name: [*command, str(table)] for name, command in peers.items()}
        # Three rounds in turn, so that a cold cache or a slow minute counts against no one.
        rounds = [
            {name: from_scratch(each, work / f"{name}-{rows}") for name, each in commands.items()}
            for _ in range(3 if rows <= PEERS_UP_TO_ROWS else 1)
        ]
        for name in commands:
            folder = work / f"{name}-{rows}"
            cost = sorted((each[name] for each in rounds), key=lambda c: c.wall)[len(rounds) // 2]
            print(
                f"| {rows:,} | {name} | {cost.wall:.1f} | {cost.cpu:.1f} "
                f"| {cost.all_megabytes:,.0f} | {cost.largest_megabytes:,.0f} "
                f"| {count_pictures(folder)} |",
                flush=True,
            )
        if rows == options.rows[0]:
            reruns = {name: each for name, each in commands.items() if name not in peers}
    for name, command in reruns.items():
        print(f"\n{name}: {again(command, work / f'{name}-{options.rows[0]}')}")


def count_pictures(folder: Path) -> int:
    """Those in the build are the same ones again."""
    return sum(BUILD not in path.as_posix() for path in folder.rglob("*.png"))


def again(command: list[str], folder: Path) -> str:
    def seconds(*target: str) -> str:
        asked = [*command[:-2], *target, *command[-2:]]
        return f"{statistics.median(measure(asked, folder).wall for _ in range(3)):.1f} s"

    figure = "results/figures/fig3_mutual_information.png"
    return f"idle {seconds()}, -f pca {seconds('-f', 'pca')}, one figure {seconds('-f', figure)}"


if __name__ == "__main__":
    main()
