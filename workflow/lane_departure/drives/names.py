"""The keys that the tables of warnings and forecasts use."""

from lane_departure.wording.catalogue import Words

PARTS = ("validation", "test")
BASELINE = "tlc"
FILTERED_BASELINE = "tlc_kalman"
PERSISTENCE = "persistence"

_NOT_CLASSIFIERS = (BASELINE, FILTERED_BASELINE, PERSISTENCE, "constant_velocity", "ridge")


def predictor_name(key: str, words: Words) -> str:
    """What to call a model, a baseline or a forecaster."""
    return words(f"drives.name.{key}") if key in _NOT_CLASSIFIERS else words.model(key)
