"""Figures, and the tables beside them."""

from lane_departure.steps.job import Job


def draw(job: Job) -> None:
    from lane_departure.core.presentation import Presentation
    from lane_departure.figures.render import draw_to_files

    presentation = job.settings(Presentation)
    for name, module in job["figures"].items():
        files = [path for path in job.output["figures"] if path.stem == name]
        draw_to_files(module, name, job.tables, presentation, files)


def publish(job: Job) -> None:
    """Copies the tables that a costly rule has left in `work/`, and draws their figures."""
    import shutil

    from lane_departure.steps.figures import draw

    for source, target in zip(job.input["computed"], job.output["tables"], strict=True):
        shutil.copyfile(source, target)
    draw(job)
