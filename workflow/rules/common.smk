# The settings, and the names that all rules share.

import os
from dataclasses import asdict
from urllib.parse import quote, unquote

from lane_departure.core.errors import InputError
from lane_departure.core.schema import TableSettings
from lane_departure.engine.start import start_session
from lane_departure.engine.terminal import plain_errors
from lane_departure.engine.workspace import restyled_files
from lane_departure.figures.catalogue import PAPER_FIGURES
from lane_departure.logs.settings import DriveSettings
from lane_departure.steps import data, features, figures, logs, models, paper, predict
from lane_departure.steps import report as reports
from lane_departure.steps import warnings as systems
from lane_departure.stored.study import Study, holds_numbers
from lane_departure.warning.learners import LEARNERS

SESSION = start_session(workflow, config, NAMED, SNAKEFILE)
RUN, SETTINGS = SESSION.run, SESSION.run.settings
# `call(function, locals())` runs a function of workflow/lane_departure/steps/ on the rule's files
# and params. It does so in a process that has done its imports already.
call, params_of = SESSION.dispatcher.call, SESSION.dispatcher.params

# Jobs write to BUILD, and a run that succeeds publishes from there to RESULTS.
BUILD, RESULTS = RUN.build.as_posix(), RUN.results.as_posix()
PAPER = f"{BUILD}/paper"
ENVIRONMENT = str(ROOT / "envs" / "environment.yaml")
MODELS = SETTINGS.model_names
MODEL_FILES = [f"{BUILD}/models/{model}.npz" for model in MODELS]
LEARNT_FILES = [f"{BUILD}/models/{name}.npz" for name in LEARNERS]
CHOICE = f"{BUILD}/models/choice.json"
SYSTEMS = f"{BUILD}/models/warning_systems.json"
TUNING = f"{BUILD}/work/tuning.npz"
TARGETS_OF_LOGS = ("crossings", "warnings", "standard", "forecast", "accept")
# A job that publishes waits for all others, since it has the lowest priority and needs every core.
EVERY_CORE = 10_000
FIGURES = {figure.name: figure for figure in RUN.figures}


def tables(*names, folder=BUILD):
    return [f"{folder}/tables/{name}.csv" for name in names]


def work(*names):
    return [f"{BUILD}/work/{name}.parquet" for name in names]


ROWS = work("rows") + tables("split")


def of_each_model(name):
    return work(*(f"{model}/{name}" for model in MODELS))


def sides_of(*own_systems):
    return work(*(f"own/{quote(name, safe='')}/sides" for name in own_systems))


def published_path(name):
    """As the settings spell it, so that the host of a module can put its prefix before it."""
    folder = Path(config.get("results", "results")) if SESSION.command.is_module else RUN.results
    return (folder.expanduser() / name).as_posix()


def log_file(name):
    return f"{BUILD}/logs/{name}.log"


def memory(wildcards, input, attempt):
    """Megabytes to reserve: the imports, and a multiple of the input, which may be compressed."""
    return attempt * int(1000 + 25 * input.size_mb)


def shard_memory(wildcards, input, attempt):
    return attempt * int(1000 + 25 * input.size_mb / RUN.logs.shards)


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


def step(function, *settings, per_job=None, **values):
    """A rule's params: its code, the settings that it may see, and any further values."""
    return params_of(function, SETTINGS.pick(*settings) | values, per_job)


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


def refuse_target(wildcards):
    """The input function of the targets that the settings do not allow."""
    with plain_errors(SETTINGS.language):
        raise InputError(UNAVAILABLE[wildcards.target], target=wildcards.target)


def everything(wildcards):
    if RUN.is_stored:
        return rules.predict.output
    asked = [rules.report.output, rules.report.input, rules.train.output, MODEL_FILES]
    asked += [PAGES, restyled_files(RUN)]
    asked += [rules.predict.output if SETTINGS.new else []]
    return [file for files in asked for file in files]


def the_table(wildcards):
    SESSION.begin()
    return RUN.table.as_posix()


def logs_of_batch(wildcards):
    SESSION.begin()
    return [*(log.path for log in RUN.logs.batches[wildcards.batch]), *RUN.dbc_files.values()]


def new_files(wildcards):
    SESSION.begin()
    return [path.as_posix() for path in RUN.new_files]


def table_checksum(wildcards):
    return {"source": RUN.source, "checksums": RUN.checksums(RUN.table)}


def new_checksums(wildcards):
    return {"checksums": RUN.checksums(*RUN.new_files)}


def model_to_fit(wildcards):
    grid = {model: SETTINGS.grid(model) for model in MODELS}[wildcards["model"]]
    return {"model": wildcards["model"], "grid": grid, "libraries": RUN.libraries}


def batch_to_read(wildcards):
    """Nothing here depends on the other batches, so none is read again when a drive is added."""
    batch, dbc_files = RUN.logs.batches[wildcards["batch"]], RUN.dbc_files
    paths = map(Path, [*(log.path for log in batch), *dbc_files.values()])
    checksums = RUN.checksums(*paths) if SETTINGS.logs else {}
    return {"files": [*map(asdict, batch)], "side_files": dbc_files, "checksums": checksums}


def side_files(wildcards):
    files, shard = RUN.logs.side_files, [int(wildcards.get("shard", 0)), RUN.logs.shards]
    checksums = RUN.checksums(*map(Path, files.values()))
    return {"side_files": files, "checksums": checksums, "shard": shard}


def own_systems(wildcards):
    """The one that the wildcard names, or else all."""
    names = [unquote(wildcards["system"])] if "system" in wildcards else SETTINGS.systems
    files = {name: RUN.own_systems[name] for name in names}
    return {
        "own": {name: [path.as_posix() for path in files[name]] for name in names},
        "checksums": RUN.checksums(*(path for name in names for path in files[name])),
    }


def system_required(wildcards):
    if RUN.requires_training:
        return {"tuning": TUNING, "models": MODEL_FILES + LEARNT_FILES, "split": VEHICLE_SPLIT}
    return {"own": sides_of(*SETTINGS.systems.keys() & {SETTINGS.require.system})}


def systems_to_judge(wildcards):
    """Unless another target trains, `standard` judges just the logged systems and the user's own.

    A job on a cluster sees no targets, but agrees: the systems exist if and only if it needs them.
    """
    SESSION.begin()
    untrained = ("standard", "crossings", *([] if RUN.requires_training else ["accept"]))
    targets = [name.endswith(untrained) for name in SESSION.command.targets]
    is_alone = SESSION.command.is_single_job or (targets and all(targets))
    with plain_errors(SETTINGS.language):
        if is_alone and not Path(SYSTEMS).exists() and RUN.has_untrained_system():
            drives = work("tracks", "excursions", "logged_alarms", "dropouts")
            return {"drives": drives, "own": sides_of(*SETTINGS.systems)}
    return {"judged": [*work("trained_standard"), *tables("drift_test")]}


def study_to_score_with(wildcards):
    """A stored study is read as it was published, and any other from the build."""
    if not RUN.is_stored:
        return {"study": BUILD}
    published = Study(RUN.results).manifest.published
    numbers = {name: published[name] for name in published if holds_numbers(name)}
    return {"study": RUN.results.as_posix(), "published": numbers}


def rows_to_score(wildcards):
    return study_to_score_with(wildcards) | new_checksums(wildcards)


def logs_to_replay(wildcards):
    logs, own = RUN.new_logs, own_systems({})
    drives = RUN.new_settings.pick(*DriveSettings.model_fields.keys() - {"require"})
    return study_to_score_with(wildcards) | {
        "files": [*map(asdict, logs.files)],
        "side_files": logs.side_files,
        "lane_changes": RUN.new_lane_changes,
        "drives": drives,
        "own": own["own"],
        "checksums": own["checksums"] | RUN.checksums(*RUN.new_files),
    }
