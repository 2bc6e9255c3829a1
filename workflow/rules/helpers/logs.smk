# The inputs and the params of rules that read drive logs or judge warning systems.

from dataclasses import asdict
from itertools import chain
from urllib.parse import quote, unquote

from lane_departure.logs.settings import DriveSettings
from lane_departure.warning.learners import LEARNERS

LEARNT_FILES = [f"{BUILD}/models/{name}.npz" for name in LEARNERS]
SYSTEMS = f"{BUILD}/models/warning_systems.json"
TUNING = f"{BUILD}/work/tuning.npz"


def logs_of_batch(wildcards):
    """Begin the run, and return one batch's log files with the DBC files that decode them."""
    SESSION.begin()
    batch = RUN.logs.batches[wildcards.batch]
    return [log.path for log in batch] + list(RUN.dbc_files.values())


def batch_to_read(wildcards):
    """Return the values for reading one batch.

    Nothing here depends on the other batches, so none is read again when a drive is added.
    """
    batch = RUN.logs.batches[wildcards["batch"]]
    files = [log.path for log in batch] + list(RUN.dbc_files.values())
    return {
        "files": [asdict(log) for log in batch],
        "side_files": RUN.dbc_files,
        "checksums": RUN.checksums(*map(Path, files)) if SETTINGS.logs else {},
    }


def side_files(wildcards):
    """Return the files beside the logs, such as the review, and which shard the job is for."""
    files = RUN.logs.side_files
    return {
        "side_files": files,
        "checksums": RUN.checksums(*map(Path, files.values())),
        "shard": [int(wildcards.get("shard", 0)), RUN.logs.shards],
    }


def alarms_of(*own_systems):
    """Return the files in which `run_system` leaves the alarms of the user's own systems."""
    folders = [quote(name, safe="") for name in own_systems]
    return work(*(f"own/{folder}/alarms" for folder in folders))


def answers_of(*own_systems):
    """Return the files that change whenever one of the user's own systems answers otherwise."""
    folders = [quote(name, safe="") for name in own_systems]
    return [f"{BUILD}/models/systems/{folder}/answers.json" for folder in folders]


def code_of_own_system(wildcards):
    """Return the script of one of the user's own systems, and the modules that it imports."""
    return [str(path) for path in RUN.own_systems[unquote(wildcards.system)]]


def own_systems(wildcards):
    """Return the settings of the user's own system that the wildcard names, or else of all."""
    names = [unquote(wildcards["system"])] if "system" in wildcards else SETTINGS.systems
    return {"own": {name: SETTINGS.systems[name].model_dump() for name in names}}


def system_to_run(wildcards):
    """Return the values for running one of the user's own systems on all drives."""
    return own_systems(wildcards) | side_files(wildcards)


def system_required(wildcards):
    """Return the inputs that the system of `require` needs. A logged one needs none."""
    if RUN.requires_training:
        return {"tuning": TUNING, "models": MODEL_FILES + LEARNT_FILES, "split": VEHICLE_SPLIT}
    name = SETTINGS.require.system
    return {"own": alarms_of(name) if name in SETTINGS.systems else []}


def systems_to_judge(wildcards):
    """Return the inputs of `standard`, which trains nothing unless another target does.

    Alone, it judges just the logged systems and the user's own. A job on a cluster sees no targets,
    but agrees: the trained systems exist if and only if it needs them.
    """
    SESSION.begin()
    need_no_training = ("standard", "crossings", "coverage")
    if not RUN.requires_training:
        need_no_training += ("accept",)
    targets = SESSION.command.targets
    no_target_trains = bool(targets) and all(name.endswith(need_no_training) for name in targets)
    is_alone = SESSION.command.is_single_job or no_target_trains
    with plain_errors(SETTINGS.language):
        if is_alone and not Path(SYSTEMS).exists() and RUN.has_untrained_system():
            drives = work("tracks", "excursions", "logged_alarms", "account", "readings")
            return {"drives": drives, "own": alarms_of(*SETTINGS.systems)}
    return {"judged": work("trained_standard") + tables("drift_test")}


def logs_to_replay(wildcards):
    """Return the values for replaying the new logs: their files, and how to read them."""
    logs = RUN.new_logs
    code = chain.from_iterable(RUN.own_systems.values())
    drive_settings = DriveSettings.model_fields.keys() - {"require"}
    return study_to_score_with(wildcards) | {
        "files": [asdict(log) for log in logs.files],
        "side_files": logs.side_files,
        "lane_changes": RUN.new_lane_changes,
        "drives": RUN.new_settings.pick(*drive_settings),
        "checksums": RUN.checksums(*code, *RUN.new_files),
    }
