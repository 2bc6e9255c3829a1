"""Synthetic tables of the paper's shape that provoke ties, and the appendix's number format."""

import re

import numpy as np

from lane_departure.core.stand_in import stand_in
from lane_departure.paper.all_rows import AllRows


def generated_table(seed):
    table = stand_in(rows=[200, 200, 60, 333][seed % 4], seed=seed)
    kind = seed % 5
    if kind == 1:  # Coarse values: tied splits, and values on the edges of bins.
        table = table.round({"f1": 0, "f2": 1, "f3": 0, "f4": 0, "f5": 0, "f6": 2})
    elif kind == 2:
        table["label"] ^= np.random.default_rng(seed).binomial(1, 0.15, len(table))
    elif kind == 3:
        table = table.assign(f3=[0.1, 2.0][seed % 2], f5=table["f2"])
    elif kind == 4:
        table.loc[0, "f2"] = 40.0
    return table


def printed_by_us(table):
    printed = AllRows.compute(
        table.iloc[:, :6].to_numpy(float), table["label"].to_numpy()
    ).appendix_numbers()
    return " ".join(
        f"{100 * v:.1f}" if k.startswith("pc") else f"{v:.3f}" for k, v in printed.items()
    )


def printed_by_appendix(output):
    numbers = re.findall(r"(?<=[=\[ ])\d+\.\d+", output)
    return " ".join(n if 4 <= place < 7 else f"{float(n):.3f}" for place, n in enumerate(numbers))
