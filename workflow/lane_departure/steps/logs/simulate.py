"""The step that makes synthetic drives."""

from lane_departure.logs.settings import Simulation
from lane_departure.logs.simulation.simulator import sides_in_words, simulate_fleet
from lane_departure.steps.job import Job


def run(job: Job) -> None:
    """Write a synthetic fleet's drives as one log."""
    drives = simulate_fleet(Simulation(**job["simulate"]))
    job.write({"simulated_drives": sides_in_words(drives)})
