"""From the live frames of drive logs to warning systems, their events, and forecasts."""

from lane_departure.steps.job import Job


def fit_system(job: Job) -> None:
    import joblib

    from lane_departure.modelling.splits import with_folds
    from lane_departure.warning import learners

    features = list(job.tables["columns"].query("role == 'feature'")["column"])
    model, scores = learners.fit_system(
        job["system"], with_folds(job.tables), features, job["seed"]
    )
    joblib.dump(model, job.output["model"][0])
    job.write({"live_scores": scores})


def judge_systems(job: Job) -> None:
    import joblib
    import pandas as pd

    from lane_departure.logs.settings import DriveSettings
    from lane_departure.modelling.splits import with_folds
    from lane_departure.warning.alarms import System
    from lane_departure.warning.cross_fitting import cross_fit
    from lane_departure.warning.driving import Driving
    from lane_departure.warning.learners import LEARNERS
    from lane_departure.warning.names import SELECTED
    from lane_departure.warning.scores import warning_tables
    from lane_departure.warning.standard import against_standard

    settings, tables = job.settings(DriveSettings), job.tables
    frames = tables["frames"][["row", "frame"]]
    scores = zip(job.input["models"], job.read_all("scores"), job.read_all("others"), strict=True)
    learnt = [
        (System(path.stem, "", joblib.load(path)), pd.concat([rows.merge(frames, on="row"), rest]))
        for path, rows, rest in scores
    ]
    for path, live_scores in zip(job.input["learnt"], job.read_all("live_scores"), strict=True):
        name = path.parent.name
        learnt.append((System(name, LEARNERS[name].unit, joblib.load(path)), live_scores))
    driven = {name: tables[name] for name in ("excursions", "logged_alarms", "blind_spells")}
    driving = Driving(driven | {"tracks": with_folds(tables)}, settings, job["seed"])
    fit = cross_fit(driving, learnt, settings.timely_share)
    joblib.dump(fit.systems, job.output["systems"][0])
    trials = [trial for trial in fit.trials["test"] if trial.name != SELECTED]
    standard = against_standard(trials, driving, settings.standard)
    job.write(warning_tables(fit, tables["vehicles"], settings) | {"trained_standard": standard})


def warnings(job: Job) -> None:
    """The tables, their figures, and the page of events."""
    from lane_departure.report.events import events_page
    from lane_departure.steps.figures import publish

    publish(job)
    job.output["page"][0].write_bytes(events_page(job.tables, job.words).encode())


def drift_test(job: Job) -> None:
    import joblib

    from lane_departure.logs.settings import DriveSettings
    from lane_departure.warning import drift_test

    systems = joblib.load(job.input["systems"][0]).values()
    job.write({"drift_test": drift_test.drift_test(systems, job.settings(DriveSettings))})


def standard(job: Job) -> None:
    from lane_departure.logs.settings import DriveSettings
    from lane_departure.report.standard import standard_in_brief
    from lane_departure.steps.figures import draw
    from lane_departure.warning.driving import Driving
    from lane_departure.warning.standard import against_standard, coverage
    from lane_departure.warning.trials import logged_trials

    settings, tables = job.settings(DriveSettings), job.tables
    if trained := "trained_standard" in tables:
        table = tables["trained_standard"]
    else:
        driving = Driving(tables, settings)
        table = against_standard(logged_trials(driving), driving, settings.standard)
    found = {"standard": table, "standard_coverage": coverage(table)}
    job.notices += standard_in_brief(found, trained, settings.standard, job.words)
    job.write(found)
    draw(job)


def fit_forecasts(job: Job) -> None:
    from lane_departure.warning.forecast import score_forecasts

    tracks, frames, split = (job.tables[name] for name in ("tracks", "frames", "split"))
    job.write({"forecast": score_forecasts(tracks, frames, split, job["horizon"], job["seed"])})
