# The inputs and the params of rules that read drive logs or judge warning systems.

from dataclasses import asdict
from urllib.parse import quote, unquote

from lane_departure.logs.settings import DriveSettings


def logs_of_batch(wildcards):
    SESSION.begin()
    return [*(log.path for log in RUN.logs.batches[wildcards.batch]), *RUN.dbc_files.values()]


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


def sides_of(*own_systems):
    return work(*(f"own/{quote(name, safe='')}/sides" for name in own_systems))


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
