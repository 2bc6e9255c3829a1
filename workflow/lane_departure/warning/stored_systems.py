"""Warning systems as plain numbers, and back. A system's model lies in a file of its own."""

import json
from collections.abc import Callable, Mapping
from dataclasses import astuple
from pathlib import Path

import pandas as pd

from lane_departure.core.arrays import Floats
from lane_departure.modelling.loading import fitted_model
from lane_departure.modelling.pipelines import Fitted
from lane_departure.modelling.stored_models import read_model
from lane_departure.stored.fitted_numbers import system_numbers
from lane_departure.stored.number_files import Numbers, read_numbers, write_numbers
from lane_departure.stored.study import Study
from lane_departure.warning.alarms import AlarmLogic, System
from lane_departure.warning.cross_fitting import NO_FOLD, Choice, Tuning
from lane_departure.warning.learners import LEARNERS
from lane_departure.warning.rules import RULES
from lane_departure.warning.tuning import Tuned

Model = Fitted | Callable[[pd.DataFrame], Floats]


def read_models(paths: list[Path]) -> dict[str, Model]:
    """Returns the classifiers and the learnt systems' models in these files, by name."""
    models: dict[str, Model] = {}
    for path in paths:
        if path.stem in LEARNERS:
            models[path.stem] = LEARNERS[path.stem].rebuild(read_numbers(path.read_bytes()))
        else:
            models[path.stem] = read_model(path)
    return models


def save_systems(tuning: Tuning, path: Path) -> None:
    systems = {name: system_numbers(system) for name, system in tuning.systems.items()}
    recommended = tuning.choices[NO_FOLD].recommended
    path.write_bytes(json.dumps({"recommended": recommended, "systems": systems}).encode())


def read_systems(path: Path, models: Mapping[str, Model]) -> list[System]:
    stored = json.loads(path.read_bytes())["systems"]
    return [_system_from(numbers, models.get(name)) for name, numbers in stored.items()]


def system_of_study(study: Study, name: str | None = None) -> System:
    """Returns the recommended system of a stored study of any format, or the one named."""
    with study.refusing_damage(study.systems_file):
        stored = study.system_numbers()
        name = name or stored["recommended"]
        numbers = stored["systems"][name]
        if name in RULES:
            return _system_from(numbers, None)
        if name in LEARNERS:
            return _system_from(numbers, LEARNERS[name].rebuild(study.model_numbers(name)))
        return _system_from(numbers, fitted_model(study, name))


def save_tuning(tuning: Tuning, path: Path) -> None:
    folds = []
    for fold, of_fold in tuning.tuned.items():
        systems = {
            name: {"system": system_numbers(tuned.system), "cost": tuned.cost, "sweep": tuned.sweep}
            for name, tuned in of_fold.items()
        }
        folds.append({"fold": fold, "systems": systems, "choice": astuple(tuning.choices[fold])})
    write_numbers({"folds": folds, "predicted": tuning.predicted}, path)


def read_tuning(path: Path, models: Mapping[str, Model]) -> Tuning:
    stored = read_numbers(path.read_bytes())
    tuning = Tuning({}, {}, stored["predicted"])
    for entry in stored["folds"]:
        tuning.choices[entry["fold"]] = Choice(*entry["choice"])
        of_fold = tuning.tuned[entry["fold"]] = {}
        for name, tuned in entry["systems"].items():
            system = _system_from(tuned["system"], models.get(name))
            of_fold[name] = Tuned(system, tuple(tuned["cost"]), tuned["sweep"])
    return tuning


def _system_from(numbers: Numbers, model: Model | None) -> System:
    logic = AlarmLogic(numbers["smoothing"], numbers["release"])
    return System(
        numbers["name"], numbers["unit"], model, numbers["constant"], logic, numbers["threshold"]
    )
