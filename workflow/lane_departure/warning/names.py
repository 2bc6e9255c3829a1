"""The keys that the tables of warnings and forecasts use."""

from lane_departure.core.wording.catalogue import Words

PARTS = ("validation", "test")
TLC = "tlc"
TLC_KALMAN = "tlc_kalman"
PERSISTENCE = "persistence"

_NOT_CLASSIFIERS = (TLC, TLC_KALMAN, PERSISTENCE, "constant_velocity", "ridge")


def predictor_name(key: str, words: Words) -> str:
    """What to call a model, a baseline or a forecaster."""
    return words(f"drives.name.{key}") if key in _NOT_CLASSIFIERS else words.model(key)
