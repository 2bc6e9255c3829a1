# The settings, and the names that all rules share.

from lane_departure.engine.start import start_session
from lane_departure.engine.terminal import plain_errors

SESSION = start_session(workflow, config, NAMED, SNAKEFILE)
RUN = SESSION.run
SETTINGS = RUN.settings

# Jobs write to BUILD, and a run that succeeds publishes from there to RESULTS.
BUILD = RUN.build.as_posix()
RESULTS = RUN.results.as_posix()
PAPER = f"{BUILD}/paper"
ENVIRONMENT = str(ROOT / "envs" / "environment.yaml")
# A job that publishes waits for all others, since it has the lowest priority and needs every core.
EVERY_CORE = 10_000


def tables(*names, folder=BUILD):
    """Return the paths of tables that users get."""
    return [f"{folder}/tables/{name}.csv" for name in names]


def work(*names):
    """Return the paths of tables that only pass from one step to another."""
    return [f"{BUILD}/work/{name}.parquet" for name in names]


def log_file(name):
    """Return the path of a job's log."""
    return f"{BUILD}/logs/{name}.log"


ROWS = work("rows") + tables("split")
MODELS = SETTINGS.model_names
MODEL_FILES = [f"{BUILD}/models/{model}.npz" for model in MODELS]


def memory(wildcards, input, attempt):
    """Return the megabytes that a job reserves on a cluster. Every rule takes them from here."""
    for_imports = 1000
    for_data = 25 * input.size_mb  # The files may be compressed.
    if "shard" in wildcards.keys():  # Its samples are named in its plan, and are no input.
        for_data = 1000 * max(1, SETTINGS.batch_megabytes / 8)
    elif SETTINGS.uses_logs and "batch" not in wildcards.keys():
        for_data = min(for_data, 2000)  # It holds a sample, or one shard's frames at a time.
    return attempt * int(for_imports + for_data)


def step(name, settings=(), per_job=None, reads=(), always=False, **values):
    """Return the params of a rule that runs a module of workflow/lane_departure/steps/.

    The step sees only the `settings` that are named, and runs again when one of them changes. It
    also gets the `values`, and whatever `per_job` returns for a job's wildcards. `reads` names the
    files of the library that it uses without importing them. With `always`, it runs in every
    command that needs its outputs.
    """
    values = SETTINGS.pick(*settings) | values
    return SESSION.dispatcher.params(name, values, per_job, reads, always=always)


# `call(locals())` runs a rule's step on the rule's files, in a process that has done its imports.
call = SESSION.dispatcher.call
