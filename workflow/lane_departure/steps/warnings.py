"""From the live frames of drive logs to warning systems, their events, and forecasts."""

from typing import TYPE_CHECKING

from lane_departure.steps.job import Job

if TYPE_CHECKING:
    from lane_departure.warning.driving import Driving
    from lane_departure.warning.system_runs import SystemRun


def fit_system(job: Job) -> None:
    from lane_departure.modelling.splits import with_folds
    from lane_departure.stored.number_files import write_numbers
    from lane_departure.warning import learners

    features = list(job.tables["columns"].query("role == 'feature'")["column"])
    model, scores = learners.fit_system(
        job["system"], with_folds(job.tables), features, job["seed"]
    )
    write_numbers(model, job.output["model"][0])
    job.write({"live_scores": scores})


def run_system(job: Job) -> None:
    from pathlib import Path

    import pandas as pd

    from lane_departure.warning.own import warned_sides

    ((_, files),) = job["own"].items()
    paths = [*map(Path, files)]
    sides = warned_sides(paths[0], job.tables["tracks"], job.also_read)
    job.write({"sides": pd.DataFrame({"sides": sides})})
    copies = job.build / "models" / "systems" / job.wildcards["system"]
    # So that the study replays new logs wherever it is taken.
    for path in {*paths, *map(Path, job.also_read)}:
        job.write_further(copies / path.relative_to(paths[0].parent), path.read_bytes())


def tune_systems(job: Job) -> None:
    import pandas as pd

    from lane_departure.warning import cross_fitting
    from lane_departure.warning.alarms import System
    from lane_departure.warning.learners import LEARNERS
    from lane_departure.warning.stored_systems import read_models, save_systems, save_tuning

    models = read_models([*job.input["models"], *job.input["learnt"]])
    frames = job.tables["frames"][["row", "frame"]]
    scores = zip(job.input["models"], job.read_all("scores"), job.read_all("others"), strict=True)
    learnt = [
        (System(path.stem, "", models[path.stem]), pd.concat([rows.merge(frames, on="row"), rest]))
        for path, rows, rest in scores
    ]
    for path, live_scores in zip(job.input["learnt"], job.read_all("live_scores"), strict=True):
        name = path.stem
        learnt.append((System(name, LEARNERS[name].unit, models[name]), live_scores))
    tuning = cross_fitting.tune_systems(_driving(job), learnt, job["timely_share"])
    save_systems(tuning, job.output["systems"][0])
    save_tuning(tuning, job.output["tuning"][0])


def judge_systems(job: Job) -> None:
    from lane_departure.logs.settings import DriveSettings
    from lane_departure.warning.cross_fitting import all_system_runs
    from lane_departure.warning.score_tables import warning_tables
    from lane_departure.warning.standard import against_standard
    from lane_departure.warning.stored_systems import read_models, read_tuning
    from lane_departure.warning.system_names import SELECTED

    settings = job.settings(DriveSettings)
    driving = _driving(job)
    tuning = read_tuning(job.input["tuning"][0], read_models(job.input["models"]))
    trials = all_system_runs(driving, tuning, _own_trials(job, "own", driving))
    held_out = [trial for trial in trials["test"] if trial.name != SELECTED]
    job.write({"trained_standard": against_standard(held_out, driving, settings.standard)})
    job.write(warning_tables(tuning, trials, job.tables["vehicles"], settings))


def warnings(job: Job) -> None:
    """The figures, and the page of events."""
    from lane_departure.logs.settings import DriveSettings
    from lane_departure.report.events import events_page
    from lane_departure.steps.figures import draw

    draw(job)
    page = events_page(job.tables, job.settings(DriveSettings), job.words)
    job.output["page"][0].write_bytes(page.encode())


def check_requirements(job: Job) -> None:
    import json

    from lane_departure.core.errors import InputError
    from lane_departure.logs.settings import DriveSettings
    from lane_departure.report.acceptance import acceptance_in_brief
    from lane_departure.report.events import events_page
    from lane_departure.warning.acceptance import acceptance
    from lane_departure.warning.events import event_tables
    from lane_departure.warning.standard import against_standard
    from lane_departure.warning.system_runs import logged_system_runs

    settings = job.settings(DriveSettings)
    driving = _driving(job)
    name = job["require"]["system"]
    if "vehicle_split" in job.tables:
        from lane_departure.warning.cross_fitting import held_out_system_run
        from lane_departure.warning.stored_systems import read_models, read_tuning

        tuning = read_tuning(job.input["tuning"][0], read_models(job.input["models"]))
        trial = held_out_system_run(name, driving, tuning)
    else:
        known = {
            t.name: t for t in (*logged_system_runs(driving), *_own_trials(job, "own", driving))
        }
        if name not in known:
            raise InputError("drives.error.never_logged", name=name)
        trial = known[name]
    table = acceptance(trial, against_standard([trial], driving, settings.standard), settings)
    job.write({"acceptance": table})
    sentences = acceptance_in_brief(table, job.words)
    shown = {key: job.tables[key] for key in ("tracks", "excursions", "log_summary", "reviewed")}
    page = events_page(
        shown | event_tables({"test": [trial]}), settings, job.words, name, sentences
    )
    job.output["page"][0].write_bytes(page.encode())
    if job.tables["log_summary"]["synthetic"].iloc[0]:
        sentences.append(job.words("run.synthetic"))
    verdict = {"met": bool(table["met"].all()), "sentences": sentences}
    job.output["verdict"][0].write_text(json.dumps(verdict))


def drift_test(job: Job) -> None:
    from pathlib import Path

    from lane_departure.logs.settings import DriveSettings
    from lane_departure.warning import drift_test
    from lane_departure.warning.stored_systems import read_models, read_systems

    systems = read_systems(job.input["systems"][0], read_models(job.input["models"]))
    own = {name: Path(files[0]) for name, files in job["own"].items()}
    table = drift_test.drift_test(systems, job.settings(DriveSettings), own, job.also_read)
    job.write({"drift_test": table})


def standard(job: Job) -> None:
    from lane_departure.logs.settings import DriveSettings
    from lane_departure.report.standard import standard_in_brief
    from lane_departure.steps.figures import draw
    from lane_departure.warning.standard import against_standard, coverage
    from lane_departure.warning.system_runs import logged_system_runs

    settings = job.settings(DriveSettings)
    tables = job.tables
    if trained := "trained_standard" in tables:
        table = tables["trained_standard"]
    else:
        driving = _driving(job)
        trials = [*logged_system_runs(driving), *_own_trials(job, "own", driving)]
        table = against_standard(trials, driving, settings.standard)
    found = {"standard": table, "standard_coverage": coverage(table)}
    shown = found | {"log_summary": tables["log_summary"]}
    job.notices += standard_in_brief(shown, trained, settings.standard, job.words)
    job.write(found)
    draw(job)


def fit_forecasts(job: Job) -> None:
    from lane_departure.warning.forecast import score_forecasts

    tracks, frames, split = (job.tables[name] for name in ("tracks", "frames", "split"))
    job.write({"forecast": score_forecasts(tracks, frames, split, job["horizon"], job["seed"])})


def _driving(job: Job) -> "Driving":
    from lane_departure.logs.settings import DriveSettings
    from lane_departure.modelling.splits import with_folds
    from lane_departure.warning.driving import Driving

    tables = job.tables
    driven = {name: tables[name] for name in ("excursions", "logged_alarms", "dropouts")}
    tracks = with_folds(tables) if "vehicle_split" in tables else tables["tracks"]
    return Driving(
        driven | {"tracks": tracks}, job.settings(DriveSettings), job.values.get("seed", 0)
    )


def _own_trials(job: Job, files: str, driving: "Driving") -> list["SystemRun"]:
    from urllib.parse import unquote

    from lane_departure.warning.own import own_system_run

    return [
        own_system_run(unquote(path.parent.name), driving, table["sides"].to_numpy())
        for path, table in zip(job.input[files], job.read_all(files), strict=True)
    ]
