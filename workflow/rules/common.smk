# The settings, and the names that all rules share.

import os

from lane_departure.core.schema import TableSettings
from lane_departure.engine.fingerprint import code_hash
from lane_departure.engine.internals import start
from lane_departure.figures.catalogue import figures_of_run

ENGINE = start(workflow, config, ROOT)
RUN, SETTINGS = ENGINE.run, ENGINE.run.settings
MODELS = SETTINGS.model_names
RESULTS = RUN.results.as_posix()
FIGURES = figures_of_run(SETTINGS.uses_logs)
ROWS = [f"{RESULTS}/work/rows.parquet", f"{RESULTS}/tables/split.csv"]
# Every rule's script. Locally, the engine hands the job to a warm worker instead.
STEP = str(ROOT / "workflow/lane_departure/engine/script.py")


def step(name, *keys, also=(), more=None, **values):
    """A rule's `params`: the module of `steps/` that it runs, and all else that it depends on.

    That is the code, the settings `keys`, the `values`, and what `more` makes of the wildcards.
    `also` names further modules, or data files by a glob within the library. All go into one plain
    dict, because Snakemake misses a swap of two params and any change in an object.
    """

    def job(wildcards):
        fixed = {"step": name, "code": code_hash(f"steps.{name}", *also), **SETTINGS.pick(*keys)}
        return fixed | values | (more(wildcards) if more else {})

    return job


def tables(*names, folder=RESULTS):
    return [f"{folder}/tables/{name}.csv" for name in names]


def work(name):
    return f"{RESULTS}/work/{name}"


def wording(*topics):
    return [f"core/wording/{SETTINGS.language}/{topic}.yaml" for topic in topics]


def figure_files(figures, folder=RESULTS):
    return [f"{folder}/figures/{each.name}.{kind}" for each in figures for kind in ("png", "pdf")]


def drawn(figure, folder, category):
    """The outputs of the rule that draws a figure, marked for `snakemake --report`."""
    png, pdf = figure_files([figure], folder)
    caption = f"{folder}/work/captions/{figure.name}.rst"
    labels = {"figure": figure.name}
    marked = report(png, caption=os.path.abspath(caption), category=category, labels=labels)
    return [marked, pdf, caption]


def drawing(figure):
    also = [figure.module, *wording("common", "figures", "drives", "neutral")]
    return step("draw", "language", also=also, module=figure.module, figure=figure.name)


def writing(name, settings):
    topics = wording("common", "figures", "report", "paper", "drives", "neutral")
    return step(name, "language", also=[*topics, "report/templates/*"], settings=settings)


def source(wildcards):
    checksums = {} if SETTINGS.uses_logs else RUN.checksums(RUN.table)
    return {"source": RUN.source, "checksums": checksums}


def model_to_fit(wildcards):
    name = wildcards.model
    return {"model": name, "grid": SETTINGS.grid(name), "libraries": RUN.libraries}


def batch_to_read(wildcards):
    batch = RUN.batches[int(wildcards.batch)]
    checksums = RUN.checksums(*batch.files) if SETTINGS.logs else {}
    return {"labels": list(batch.logs), "checksums": checksums, "shards": len(RUN.batches)}


def new_file(wildcards):
    return {"checksums": RUN.checksums(RUN.new)}
