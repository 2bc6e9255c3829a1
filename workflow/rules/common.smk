# The settings, and the names that all rules share.

import os
from dataclasses import asdict

from lane_departure.core.schema import TableSettings
from lane_departure.engine.fingerprint import code_hash
from lane_departure.engine.internals import start
from lane_departure.engine.session import plain_errors
from lane_departure.figures.catalogue import figures_of_run
from lane_departure.logs.settings import DriveSettings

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


def of_logs(*names):
    """Work files that only a run on logs has."""
    return [work(f"{name}.parquet") for name in names if SETTINGS.uses_logs]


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
    return step("draw", also=also, module=figure.module, figure=figure.name, **RUN.look)


def writing(name, settings):
    topics = wording("common", "figures", "report", "paper", "drives", "neutral", "errors")
    also, own_names = [*topics, "report/templates/*"], list(SETTINGS.names)
    return step(name, also=also, settings=settings, own_names=own_names, **RUN.look)


def source(wildcards):
    checksums = {} if SETTINGS.uses_logs else RUN.checksums(RUN.table)
    return {"source": RUN.source, "checksums": checksums}


def model_to_fit(wildcards):
    name = wildcards.model
    return {"model": name, "grid": SETTINGS.grid(name), "libraries": RUN.libraries}


def batch_to_read(wildcards):
    batch = RUN.logs.batches[int(wildcards.batch)]
    checksums = RUN.checksums(*RUN.logs.paths(batch)) if SETTINGS.logs else {}
    files = {"files": [*map(asdict, batch)], "side_files": RUN.logs.side_files}
    return files | {"checksums": checksums, "shards": len(RUN.logs.batches)}


def side_files(wildcards):
    files, shard = RUN.logs.side_files, dict(wildcards.items()).get("shard", 0)
    checksums = RUN.checksums(*map(Path, files.values()))
    return {"side_files": files, "checksums": checksums, "shard": int(shard)}


def shard_memory(wildcards, input, attempt):
    return attempt * int(1000 + 25 * input.size_mb / len(RUN.logs.batches))


def new_files(wildcards):
    return {"checksums": RUN.checksums(*RUN.new_files)}


def standard_inputs(wildcards):
    """Asked for alone, it trains nothing for logs that hold a warning of the car's own."""
    if ENGINE.targets == {"standard"} and not Path(SYSTEMS).exists():
        with plain_errors(SETTINGS.language):
            if RUN.has_logged_system():
                return of_logs("tracks", "excursions", "logged_alarms", "blind_spells")
    return [*of_logs("trained_standard"), *tables("drift_test")]


def logs_to_replay(wildcards):
    logs, drives = RUN.new_logs, RUN.new_settings.pick(*DriveSettings.model_fields)
    files = [asdict(log) for batch in logs.batches for log in batch]
    files = {"files": files, "side_files": logs.side_files, "lane_changes": RUN.new_lane_changes}
    return files | {"drives": drives} | new_files(wildcards)
