from adapter import running
from lane_departure.drives.settings import Simulation
from lane_departure.drives.simulator import simulate_fleet

with running(globals()) as job:
    job.write({"simulated_drives": simulate_fleet(Simulation(**job["simulate"]))})
