"""What the steps on one shard make of their inputs `facts` and `survey`."""

from collections.abc import Iterable
from pathlib import Path

from lane_departure.core.arrays import Tables
from lane_departure.core.bundles import Bundles
from lane_departure.logs.fleet.fleet_facts import FleetFacts


def read_facts(path: Path) -> FleetFacts:
    """Return the facts that `crossings` wrote to `path`. An idle shard has no `drives`."""
    return FleetFacts.from_json(path.read_bytes())


def read_events(survey: Path, facts: FleetFacts, names: Iterable[str]) -> Tables:
    """Return the tables of these `names` from a shard's `survey`, without copied driving."""
    bundle = Bundles([survey])
    return facts.applied_to({name: bundle[name] for name in names})
