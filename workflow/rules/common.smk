# The settings, and the names that all rules share.

from lane_departure.core.schema import TableSettings
from lane_departure.engine.start import start_session
from lane_departure.engine.terminal import plain_errors
from lane_departure.steps import data, features, figures, logs, models, paper, predict
from lane_departure.steps import report as reports
from lane_departure.steps import warnings as systems
from lane_departure.warning.learners import LEARNERS

SESSION = start_session(workflow, config, NAMED, SNAKEFILE)
RUN, SETTINGS = SESSION.run, SESSION.run.settings
# A rule's params name a function of workflow/lane_departure/steps/. `call(locals())` runs it on the
# rule's files and params, in a process that has done its imports already.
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


def tables(*names, folder=BUILD):
    return [f"{folder}/tables/{name}.csv" for name in names]


def work(*names):
    return [f"{BUILD}/work/{name}.parquet" for name in names]


ROWS = work("rows") + tables("split")


def of_each_model(name):
    return work(*(f"{model}/{name}" for model in MODELS))


def log_file(name):
    return f"{BUILD}/logs/{name}.log"


def memory(wildcards, input, attempt):
    """Megabytes to reserve: the imports, and a multiple of the input, which may be compressed."""
    return attempt * int(1000 + 25 * input.size_mb)


def shard_memory(wildcards, input, attempt):
    return attempt * int(1000 + 25 * input.size_mb / RUN.logs.shards)


def step(function, *settings, per_job=None, **values):
    """A rule's params: its code, the settings that it may see, and any further values."""
    return params_of(function, SETTINGS.pick(*settings) | values, per_job)
