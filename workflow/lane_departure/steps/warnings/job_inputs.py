"""What several steps make of their inputs: the driving, and the user's own systems on it."""

from urllib.parse import unquote

from lane_departure.logs.settings import DriveSettings, OwnSystem
from lane_departure.modelling.splits import tracks_with_folds
from lane_departure.steps.job import Job
from lane_departure.warning.driving import Driving
from lane_departure.warning.own import own_system_run
from lane_departure.warning.system_runs import SystemRun, logged_system_runs


def read_driving(job: Job) -> Driving:
    """Return the driving among the job's inputs. Its frames have folds if the job has the split."""
    names = ("excursions", "logged_alarms", "account", "readings")
    tables = {name: job.tables[name] for name in names}
    has_split = "vehicle_split" in job.tables
    tables["tracks"] = tracks_with_folds(job.tables) if has_split else job.tables["tracks"]
    return Driving(tables, job.settings(DriveSettings), job.values.get("seed", 0))


def read_own_systems(job: Job) -> dict[str, OwnSystem]:
    """Return, by name, the user's own algorithms that the job is to run."""
    return {name: OwnSystem.model_validate(system) for name, system in job["own"].items()}


def read_own_system_runs(job: Job, driving: Driving) -> list[SystemRun]:
    """Return a run for each of the user's own algorithms, from the job's input `own`."""
    system_runs = []
    for path, table in zip(job.input["own"], job.read_all("own"), strict=True):
        name = unquote(path.parent.name)
        system_runs.append(own_system_run(name, driving, table))
    return system_runs


def read_untrained_system_runs(job: Job, driving: Driving) -> list[SystemRun]:
    """Return a run for each system that needs no training: the logged ones, then the user's own."""
    return [*logged_system_runs(driving), *read_own_system_runs(job, driving)]
