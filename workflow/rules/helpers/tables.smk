# The inputs and the params of rules that read a table, fit a model or score new rows.

from lane_departure.core.schema import TableSettings
from lane_departure.stored.study import Study, holds_numbers

CHOICE = f"{BUILD}/models/choice.json"
# `label`, `group`, `features` and all other settings that say how a table is read and split.
TABLE_SETTINGS = list(TableSettings.model_fields)


def of_each_model(name):
    """Return the paths of a table that `fit` writes for each model."""
    return work(*(f"{model}/{name}" for model in MODELS))


def the_table(wildcards):
    """Begin the run, and return the path of the table."""
    SESSION.begin()
    return RUN.table.as_posix()


def table_checksum(wildcards):
    """Return what the table is, so that `load` runs again when its content changes."""
    return {"source": RUN.source, "checksums": RUN.checksums(RUN.table)}


def model_to_fit(wildcards):
    """Return the model that the wildcard names, its grid, and the libraries' versions."""
    model = wildcards["model"]
    # The build may hold the record of a model that this run lacks. The KeyError then says so.
    grids = {name: SETTINGS.grid(name) for name in MODELS}
    return {"model": model, "grid": grids[model], "libraries": RUN.library_versions}


def new_files(wildcards):
    """Begin the run, and return the files of the setting `new`."""
    SESSION.begin()
    return [path.as_posix() for path in RUN.new_files]


def new_checksums(wildcards):
    """Return the checksums of those files."""
    return {"checksums": RUN.checksums(*RUN.new_files)}


def study_to_score_with(wildcards):
    """Return where the models are: as published for a stored study, and else in the build."""
    if not RUN.uses_stored_study:
        return {"study": BUILD}
    published = Study(RUN.results).manifest.published
    numbers = {name: published[name] for name in published if holds_numbers(name)}
    return {"study": RUN.results.as_posix(), "published": numbers}


def rows_to_score(wildcards):
    """Return the values for scoring a new table."""
    return study_to_score_with(wildcards) | new_checksums(wildcards)
