import csv
import html
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from lane_departure.core.errors import InputError
from lane_departure.core.rows import Rows
from lane_departure.core.schema import TableSettings
from lane_departure.core.stand_in import stand_in
from lane_departure.core.storage import read_table
from lane_departure.core.wording.words import Words
from lane_departure.inputs.table import load_table
from lane_departure.modelling.splits import assign_folds
from lane_departure.stored.manifest import BUILD, HOME

ROOT = Path(__file__).parents[1]
# On Windows, the pipes to test workers and to Snakemake would otherwise be in the code page.
os.environ["PYTHONIOENCODING"] = "utf-8"
DRAWING = {"split", "zscore", "pca", "mutual_information", "tree_importance", "importance"}
DRAWING |= {"subsets", "threshold", "evaluate", "learning_curve"}
pytest.register_assert_rewrite("plots")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Project:
    """A copy of the checkout in which a test can run Snakemake, and edit files, as a user does."""

    def __init__(self, folder):
        self.folder = folder
        self.results = folder / "results"
        self.build = self.results / BUILD

    @classmethod
    def fresh(cls, folder):
        for name in ("workflow", "config", "envs", "profiles"):
            shutil.copytree(ROOT / name, folder / name)
        (folder / "data").mkdir()
        for name in ("Snakefile", "data/stand_in.csv"):
            shutil.copyfile(ROOT / name, folder / name)
        (folder / "config/config.yaml").write_text("seed: 0\n")
        return cls(folder)

    def copy(self, folder):
        shutil.copytree(self.folder, folder)
        return Project(folder)

    def command(self, *arguments):
        return [sys.executable, "-m", "snakemake", *map(str, arguments)]

    def attempt(self, *arguments, **environment):
        return subprocess.run(
            self.command(*arguments),
            cwd=self.folder,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, *arguments, **environment):
        done = self.attempt(*arguments, **environment)
        assert done.returncode == 0, done.stdout[-4000:]
        return done.stdout

    def refusal(self, *arguments):
        """What is said by a run that must fail with no traceback, and no error block."""
        done = self.attempt(*arguments)
        assert done.returncode != 0
        assert not re.search("Traceback|Error in rule|Exception", done.stdout), done.stdout[-4000:]
        return done.stdout

    def planned(self, *arguments):
        """The jobs of a dry run, with `fit_knn` for the rule `fit` on kNN."""
        output = self.run("--dry-run", *arguments)
        rules = set(re.findall(r"^(?:local)?rule (\w+):", output, re.MULTILINE))
        models = re.findall(r"wildcards: model=(\w+)", output)
        return rules - {"all", "fit"} | {f"fit_{model}" for model in models}

    def table(self, name):
        return read_table(self.results / "tables" / f"{name}.csv")

    def contents(self):
        """The bytes of every table, figure and report."""
        return {
            path.relative_to(self.results).as_posix(): path.read_bytes()
            for path in self.files()
            if path.suffix in (".csv", ".png", ".pdf", ".html", ".docx", ".xlsx")
            if "earlier" not in path.parts
        }

    def everything(self):
        """The bytes and the date of every file."""
        return {path: (path.read_bytes(), path.stat().st_mtime) for path in self.files()}

    def files(self):
        """All in the results folder, apart from the folder that is the workflow's own."""
        paths = (path for path in self.results.rglob("*") if path.is_file())
        return [path for path in paths if not path.is_relative_to(self.results / HOME)]

    def kept(self):
        """The bytes of the files under `earlier/`, by their old names."""
        return {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for folder in self.results.glob("earlier/*")
            for path in folder.rglob("*.*")
        }


@pytest.fixture
def project(tmp_path):
    return Project.fresh(tmp_path / "project")


@pytest.fixture(scope="session")
def shared():
    folder = os.environ.get("LANE_DEPARTURE_SHARED")
    if not folder:
        pytest.skip("LANE_DEPARTURE_SHARED does not name the folder of real data")
    return Path(folder)


@pytest.fixture
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Neither chromium nor google-chrome is on the path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def load(tmp_path):
    """Saves a data frame, text or bytes, and loads it as the rule `load` does."""

    def load(content, **chosen):
        path = tmp_path / "table.csv"
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_table(path, TableSettings(**chosen))

    return load


def unpack_studies(number, folder):
    """The studies `table` and `logs`, as the release with this format stored them."""
    with tarfile.open(ROOT / f"tests/studies/format_{number}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def roles(tables):
    return dict(zip(tables["columns"]["column"], tables["columns"]["role"], strict=True))


def message(action):
    with pytest.raises(InputError) as caught:
        action()
    text = Words("en").explain(caught.value)
    assert Words("zh").explain(caught.value) != text
    return text


def answers(action):
    """The lines that a stop prints for config.yaml, as settings."""
    return yaml.safe_load(message(action).rpartition("\n\n")[2])


def text_of(report):
    markup = re.sub(r"<style>.*?</style>|<nav.*?</nav>", "", report.read_text("utf-8"), flags=re.S)
    return html.unescape(re.sub(r"<[^>]+>", " ", markup))


def make_rows(frame=None, groups=None, seed=0):
    """Split rows from a frame whose last column is the label; by default, the stand-in."""
    frame = stand_in() if frame is None else frame
    labels = frame.iloc[:, -1].to_numpy()
    numbers = np.arange(1, len(frame) + 1)
    return Rows(
        names=list(frame.columns[:-1]),
        values=frame.iloc[:, :-1].to_numpy(float),
        labels=labels,
        groups=numbers if groups is None else groups,
        folds=assign_folds(labels, groups, 5, seed),
        numbers=numbers,
        lines=numbers + 1,
    )


def cells_of(path):
    """A CSV file as a spreadsheet first sees it."""
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))
