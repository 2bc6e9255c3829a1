# The inputs and the params of rules that read a table, fit a model or score new rows.

from lane_departure.stored.study import Study, holds_numbers


def the_table(wildcards):
    SESSION.begin()
    return RUN.table.as_posix()


def table_checksum(wildcards):
    return {"source": RUN.source, "checksums": RUN.checksums(RUN.table)}


def model_to_fit(wildcards):
    grid = {model: SETTINGS.grid(model) for model in MODELS}[wildcards["model"]]
    return {"model": wildcards["model"], "grid": grid, "libraries": RUN.libraries}


def new_files(wildcards):
    SESSION.begin()
    return [path.as_posix() for path in RUN.new_files]


def new_checksums(wildcards):
    return {"checksums": RUN.checksums(*RUN.new_files)}


def study_to_score_with(wildcards):
    """A stored study is read as it was published, and any other from the build."""
    if not RUN.is_stored:
        return {"study": BUILD}
    published = Study(RUN.results).manifest.published
    numbers = {name: published[name] for name in published if holds_numbers(name)}
    return {"study": RUN.results.as_posix(), "published": numbers}


def rows_to_score(wildcards):
    return study_to_score_with(wildcards) | new_checksums(wildcards)
