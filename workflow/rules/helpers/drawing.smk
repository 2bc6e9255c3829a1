# The files and the params of rules that draw figures or write reports.

import os

from lane_departure.figures.catalogue import PAPER_FIGURES

FIGURES = {figure.name: figure for figure in RUN.figures}


def figures_by(target):
    if target == "paper":
        return PAPER_FIGURES
    return [figure for figure in FIGURES.values() if figure.step == target]


def figure_files(figures, folder=BUILD):
    return [f"{folder}/figures/{f.name}.{kind}" for f in figures for kind in ("png", "pdf")]


def figures_of(target):
    """A target's figures as outputs, with captions for `snakemake --report`."""
    folder, category = (PAPER, "By the paper's method") if target == "paper" else (BUILD, "Figures")
    files = []
    for figure in figures_by(target):
        png, pdf = figure_files([figure], folder)
        caption, labels = f"{folder}/work/captions/{figure.name}.rst", {"figure": figure.name}
        marked = report(png, caption=os.path.abspath(caption), category=category, labels=labels)
        files += [marked, pdf, caption]
    return files


def wording(*topics):
    return [f"core/wording/{SETTINGS.language}/{topic}.yaml" for topic in topics]


def drawing_step(function, target, *settings, reads=()):
    """The same for a rule that also draws the figures of a target."""
    drawn = {figure.name: figure.module for figure in figures_by(target)}
    values = SETTINGS.pick(*settings) | RUN.presentation | {"figures": drawn}
    reads = [*reads, *drawn.values(), *wording("common", "figures", "drives", "neutral")]
    return params_of(function, values, reads=reads, variant=target)


def svg_step(variant):
    def one_figure(wildcards):
        return {"figures": {wildcards["figure"]: FIGURES[wildcards["figure"]].module}}

    reads = ["figures/*.py", *wording("common", "figures", "drives", "neutral")]
    return params_of(figures.draw, RUN.presentation, one_figure, reads, variant)


def writing_step(function, by_paper=False):
    topics = wording(
        "common", "figures", "report", "article", "paper", "drives", "neutral", "errors"
    )
    values = {"settings": RUN.shown_settings(by_paper), "own_names": list(SETTINGS.names)}
    drawn = {figure.name: figure.module for figure in PAPER_FIGURES if by_paper}
    reads = [*topics, *drawn.values(), "report/templates/*"]
    return params_of(function, values | RUN.presentation | {"figures": drawn}, reads=reads)
