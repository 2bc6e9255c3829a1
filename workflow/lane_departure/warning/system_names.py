"""What to call the warning systems and the forecasters."""

from lane_departure.core.wording.words import Words

PARTS = ("validation", "test")
SELECTED = "selected"
"""For each vehicle, the system that the other folds recommend."""
UNTUNED = ("logged", "own")
"""The kinds of system that are judged as they are."""
PERSISTENCE = "persistence"


def predictor_name(key: str, words: Words) -> str:
    """A logged system goes by the user's name for it."""
    return words(f"drives.name.{key}") if f"drives.name.{key}" in words else words.model(key)
