"""Stores two small synthetic studies, of a table and of logs, as a given checkout makes them.

    python tests/studies/make.py CHECKOUT FORMAT

Run it once for each new format, and never again for an old one. To save room, only what a reader
needs is kept. `least_margin.csv` holds frames with what that checkout's own model made of them.
"""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

KEPT = ("tables/*", "models/*", "work/manifest.json", "work/rows.parquet", "work/receipts/**/*")
PICTURES_OF_WARNINGS = ("figures/warning_*.png", "figures/lead_*.png", "figures/standard.png")
SCORE_FRAMES = """
import sys, pathlib, pandas as pd
sys.path.insert(0, sys.argv[1])
results = pathlib.Path("logs")
frames = pd.read_parquet(next(results.rglob("tracks.parquet"))).query("on_duty").iloc[::100]
if (results / "models/warning_systems.joblib").exists():
    import joblib
    model = joblib.load(results / "models/warning_systems.joblib")["least_margin"].model
else:
    from lane_departure.warning.stored_systems import read_models
    model = read_models([results / "models/least_margin.npz"])["least_margin"]
frames.assign(score=model(frames)).to_csv("least_margin.csv", index=False)
"""


def synthetic_table(number):
    """With gaps; from format 2 with a category; and from format 3 with two kinds of departure."""
    rng = np.random.default_rng(number)
    table = pd.DataFrame(rng.normal(size=(240, 3)).round(3), columns=["offset", "heading", "车速"])
    drift = table["offset"] + table["heading"] / 2 + rng.normal(0, 0.4, len(table))
    table.loc[rng.random(len(table)) < 0.05, "车速"] = np.nan
    if number >= 2:
        table["road"] = rng.choice(["城市", "motorway", "rural"], len(table))
    if number >= 3:
        return table.assign(label=np.select([drift > 0.9, drift < -0.9], ["left", "right"], "none"))
    return table.assign(label=(drift > 0.5).astype(int))


def make(checkout, number, folder):
    def snakemake(*settings):
        command = [sys.executable, "-m", "snakemake", "-s", checkout / "Snakefile", "--cores", "2"]
        subprocess.run([*command, "--config", "synthetic=true", *settings], cwd=folder, check=True)

    synthetic_table(number).to_csv(folder / "table.csv", index=False)
    models = "models=logistic,svm,tree,knn,boosting"
    of_table = [models]
    if number >= 2:
        of_table += ["figure_style=grey"]
    if number >= 3:
        of_table[0] += ",forest,bayes"
        of_table += ["positive=[left,right]", "grids={forest: {trees: [5]}}"]
    snakemake("results=table", "table=table.csv", "language=zh", *of_table)
    snakemake("results=logs", "simulate={vehicles: 8, drives: 1, duration: 45}", "folds=3")
    if number >= 2:
        command = [sys.executable, "-P", "-c", SCORE_FRAMES, checkout / "workflow"]
        subprocess.run(command, cwd=folder, check=True)

    patterns = [*KEPT, *(PICTURES_OF_WARNINGS if number < 3 else ())]
    files = [*folder.glob("*.csv")]
    for study in (folder / "table", folder / "logs"):
        files += [path for pattern in patterns for path in study.glob(pattern) if path.is_file()]
        drawn = sorted(path.stem for path in study.glob("figures/*.png"))
        files.append(folder / f"figures_of_{study.name}.txt")
        files[-1].write_text("\n".join(drawn))
        report = study / "report.html"  # Format 1 states its language nowhere else.
        report.write_bytes(report.read_bytes()[:100])
        files.append(report)
    with tarfile.open(Path(__file__).with_name(f"format_{number}.tar.xz"), "w:xz") as archive:
        for path in sorted(files):
            member = tarfile.TarInfo(path.relative_to(folder).as_posix())
            member.size = path.stat().st_size
            with path.open("rb") as stream:
                archive.addfile(member, stream)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(sys.argv[1]).resolve(), int(sys.argv[2]), Path(scratch))
