from lane_departure.core.arrays import Tables
from lane_departure.logs.settings import Simulation
from lane_departure.logs.simulator import sides_in_words, simulate_fleet
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    return {"simulated_drives": sides_in_words(simulate_fleet(Simulation(**job["simulate"])))}
