"""Defines the settings of the paper's method, and checks that a table suits it."""

from typing import Literal

from pydantic import Field

from lane_departure.core.errors import InputError
from lane_departure.core.schema import Strict

_FEATURE_COUNT = 6


class PaperSettings(Strict):
    """The choices on which the paper is silent. Its seed is the run's `seed`."""

    kernel: Literal["linear", "rbf"] = Field(
        default="linear", description="The SVM's kernel: `linear` or `rbf`."
    )
    k: int = Field(default=5, ge=1, description="The number of neighbours in kNN.")
    splits: int = Field(
        default=200, ge=20, description="Random splits that a claim is judged on; fewer if large."
    )


def require_six_features(names: list[str]) -> None:
    """Raise `InputError` unless `names`, the names of the features, are six as in the paper."""
    if len(names) != _FEATURE_COUNT:
        raise InputError("error.paper_needs_six", count=len(names), columns=names)
