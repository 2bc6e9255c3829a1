"""Writes tuned warning systems to files as plain numbers, and reads them back.

There are two files. The file of *systems* holds those that were tuned on all vehicles and names the
recommended one, which is what new logs are scored with. The file of the *tuning* holds what was
chosen for every fold, for the steps that judge the systems. A system's model lies in a file of its
own, and is joined to the system by name.
"""

import json
from collections.abc import Mapping
from dataclasses import astuple
from pathlib import Path

from lane_departure.modelling.loading import fitted_model
from lane_departure.modelling.stored_models import read_model
from lane_departure.stored.fitted_numbers import system_numbers
from lane_departure.stored.number_files import Numbers, read_numbers, write_numbers
from lane_departure.stored.study import Study
from lane_departure.warning.alarms import AlarmLogic, Model, System
from lane_departure.warning.cross_fitting import NO_FOLD, Choice, Tuning
from lane_departure.warning.learners import LEARNERS
from lane_departure.warning.rules import RULES
from lane_departure.warning.tuning import Cost, Tuned


def read_models(paths: list[Path]) -> dict[str, Model]:
    """Return the classifiers and the learnt systems' models at `paths`, by their files' names."""
    models: dict[str, Model] = {}
    for path in paths:
        name = path.stem
        if name in LEARNERS:
            numbers = read_numbers(path.read_bytes())
            models[name] = LEARNERS[name].rebuild(numbers)
        else:
            models[name] = read_model(path)
    return models


def save_systems(tuning: Tuning, path: Path) -> None:
    """Write to `path`, as JSON, the systems tuned on all vehicles and which is recommended."""
    systems = {name: system_numbers(system) for name, system in tuning.systems.items()}
    recommended = tuning.choices[NO_FOLD].recommended
    path.write_bytes(json.dumps({"recommended": recommended, "systems": systems}).encode())


def read_systems(path: Path, models: Mapping[str, Model]) -> list[System]:
    """Return the systems that `save_systems` wrote to `path`, given their `models` by name."""
    stored = json.loads(path.read_bytes())["systems"]
    return [_system_from(numbers, models.get(name)) for name, numbers in stored.items()]


def system_of_study(study: Study, name: str | None = None) -> System:
    """Return the system called `name` in a stored study of any format, or the recommended one."""
    with study.refusing_damage(study.systems_file):
        stored = study.system_numbers()
        name = name or stored["recommended"]
        numbers = stored["systems"][name]
        return _system_from(numbers, _model_of_study(study, name))


def _model_of_study(study: Study, name: str) -> "Model | None":
    """Return the model of one of a stored study's systems, or None for a rule."""
    if name in RULES:
        return None
    if name in LEARNERS:
        return LEARNERS[name].rebuild(study.model_numbers(name))
    return fitted_model(study, name)


def save_tuning(tuning: Tuning, path: Path) -> None:
    """Write to `path` what was chosen for every fold."""
    folds = []
    for fold, tuned_by_name in tuning.tuned.items():
        systems = {name: _tuned_numbers(tuned) for name, tuned in tuned_by_name.items()}
        folds.append({"fold": fold, "systems": systems, "choice": astuple(tuning.choices[fold])})
    write_numbers({"folds": folds}, path)


def read_tuning(path: Path) -> Tuning:
    """Return the tuning that `save_tuning` wrote to `path`. Its systems lack their models."""
    stored = read_numbers(path.read_bytes())
    tuning = Tuning(tuned={}, choices={})
    for entry in stored["folds"]:
        fold = entry["fold"]
        tuning.choices[fold] = Choice(*entry["choice"])
        tuning.tuned[fold] = {
            name: _tuned_from(numbers) for name, numbers in entry["systems"].items()
        }
    return tuning


def _tuned_numbers(tuned: Tuned) -> Numbers:
    return {"system": system_numbers(tuned.system), "cost": tuple(tuned.cost), "sweep": tuned.sweep}


def _tuned_from(numbers: Numbers) -> Tuned:
    system = _system_from(numbers["system"], model=None)
    return Tuned(system, Cost(*numbers["cost"]), numbers["sweep"])


def _system_from(numbers: Numbers, model: "Model | None") -> System:
    logic = AlarmLogic(numbers["smoothing"], numbers["release"])
    return System(
        name=numbers["name"],
        unit=numbers["unit"],
        model=model,
        constant=numbers["constant"],
        logic=logic,
        threshold=numbers["threshold"],
    )
