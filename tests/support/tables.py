"""Tables to test with, and what tests read from the results."""

import csv
import html
import re

import numpy as np

from lane_departure.core.rows import Rows
from lane_departure.core.stand_in import stand_in
from lane_departure.modelling.splits import assign_folds


def roles(tables):
    return dict(zip(tables["columns"]["column"], tables["columns"]["role"], strict=True))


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
