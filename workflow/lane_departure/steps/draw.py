"""The step that draws figures. Steps that compute a table and draw it at once call it too."""

from lane_departure.core.presentation import Presentation
from lane_departure.figures.render import draw_to_files
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Draw each figure that the rule names, from the tables among the job's files."""
    presentation = job.settings(Presentation)
    for name, module in job["figures"].items():
        files = [path for path in job.output["figures"] if path.stem == name]
        draw_to_files(module, name, job.tables, presentation, files)
