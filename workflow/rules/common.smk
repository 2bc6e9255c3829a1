# The settings, and the names that all rules share.

import os

from lane_departure.figures.catalogue import PAPER_FIGURES, drawing_jobs, figures_of_run
from lane_departure.inputs.checksums import checksum
from lane_departure.orchestration.fingerprint import code_hash
from lane_departure.orchestration.start import (
    allow_spaces_in_interpreter_path,
    plain_errors,
    start_run,
)

with plain_errors(config.get("language")):
    RUN = start_run(config, ROOT)
SETTINGS = RUN.settings
MODELS = SETTINGS.model_names
RESULTS = RUN.results.as_posix()
FIGURES = figures_of_run(SETTINGS.uses_logs)
ENVIRONMENT = str(ROOT / "envs" / "environment.yaml")
REPORT_TOPICS = ("common", "figures", "report", "paper", "drives", "neutral")
FILES_OF_TARGET = {}
ROWS = [f"{RESULTS}/work/rows.parquet", f"{RESULTS}/tables/split.csv"]

allow_spaces_in_interpreter_path()


def tables(*names, folder=RESULTS):
    return [f"{folder}/tables/{name}.csv" for name in names]


def work(name):
    return f"{RESULTS}/work/{name}"


def log_of(rule):
    return f"{RESULTS}/logs/{rule}.log"


def figure_files(figures, kinds=("png", "pdf"), folder=RESULTS):
    return [f"{folder}/figures/{figure.name}.{kind}" for figure in figures for kind in kinds]


def job(script, *keys, also=(), **values):
    """What a job depends on besides its files: the code that it runs, and just these settings.

    One plain dict, because Snakemake misses a swap of two params and any change in an object.
    `also` names further modules, or data files by a glob within the library.
    """
    code = code_hash(ROOT / "workflow" / "scripts" / f"{script}.py", tuple(also))
    return {"code": code, **SETTINGS.pick(*keys), **values}


def memory(wildcards, input, attempt):
    """Megabytes to reserve: the imports, and a multiple of the input, which may be compressed."""
    return attempt * int(1000 + 25 * input.size_mb)


def drawing(figures):
    """The `job` of a rule that draws these figures."""
    also = [figure.module for figure in figures]
    also += [
        f"wording/{SETTINGS.language}/{topic}.yaml"
        for topic in ("common", "figures", "drives", "neutral")
    ]
    return job("draw", "language", also=also, drawers={f.name: f.drawer for f in figures})


def writing(script, settings):
    """The `job` of a rule that writes a report."""
    also = [f"wording/{SETTINGS.language}/{topic}.yaml" for topic in REPORT_TOPICS]
    also += ["report/templates/*"]
    return job(script, "language", also=also, settings=settings)


def drawn(figures, folder=RESULTS, category="Figures"):
    """The outputs of a rule that draws these figures, marked for `snakemake --report`."""
    outputs = figure_files(figures, ["pdf"], folder)
    for figure, png in zip(figures, figure_files(figures, ["png"], folder)):
        caption = f"{folder}/work/captions/{figure.name}.rst"
        marked = report(
            png,
            caption=os.path.abspath(caption),
            category=category,
            labels={"figure": figure.name},
        )
        outputs += [marked, caption]
    return outputs


def sources(figures, folder=RESULTS):
    """The tables that these figures are drawn from."""
    names = {"dataset", *(name for figure in figures for name in figure.tables)}
    return tables(*sorted(names), folder=folder)


def belongs_to(target, files):
    """Makes `snakemake TARGET` ask for these files too, and `-f TARGET` make them again."""
    FILES_OF_TARGET[target] = [*FILES_OF_TARGET.get(target, []), *map(str, files)]


def widen_targets(wildcards):
    """Carries out `belongs_to`. It is an input of `load`, which every target reaches.

    A step's figures come from a later rule, so that a new language fits nothing again, and
    Snakemake has no syntax by which a rule asks for what follows it. Targets are not yet known
    while the Snakefile is read.
    """
    dag = workflow.dag
    if workflow.is_main_process:
        for name, files in FILES_OF_TARGET.items():
            target = getattr(rules, name).rule  # In a module, the rule may have another name.
            if target in dag.targetrules:
                dag.targetfiles.update(files)
            if target in dag.forcerules:
                dag.forcefiles.update(files)
    return []
