"""Figures, from the tables among a job's files."""

from lane_departure.steps.job import Job


def draw(job: Job) -> None:
    from lane_departure.core.presentation import Presentation
    from lane_departure.figures.render import draw_to_files

    presentation = job.settings(Presentation)
    for name, module in job["figures"].items():
        files = [path for path in job.output["figures"] if path.stem == name]
        draw_to_files(module, name, job.tables, presentation, files)
