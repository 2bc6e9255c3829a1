# The files behind `all`, behind a published path, and behind a target that is refused.

from lane_departure.core.errors import InputError
from lane_departure.engine.workspace import restyled_files


def everything(wildcards):
    if RUN.is_stored:
        return rules.predict.output
    asked = [rules.report.output, rules.report.input, rules.train.output, MODEL_FILES]
    asked += [PAGES, restyled_files(RUN)]
    asked += [rules.predict.output if SETTINGS.new else []]
    return [file for files in asked for file in files]


def published_path(name):
    """As the settings spell it, so that the host of a module can put its prefix before it."""
    folder = Path(config.get("results", "results")) if SESSION.command.is_module else RUN.results
    return (folder.expanduser() / name).as_posix()


def refuse_target(wildcards):
    """The input function of the targets that the settings do not allow."""
    with plain_errors(SETTINGS.language):
        raise InputError(UNAVAILABLE[wildcards.target], target=wildcards.target)
