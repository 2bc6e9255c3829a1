"""The choices on which the paper is silent. Its seed is the run's `seed`."""

from typing import Literal

from pydantic import Field

from lane_departure.core.errors import InputError
from lane_departure.core.schema import Strict


class PaperSettings(Strict):
    kernel: Literal["linear", "rbf"] = Field(
        default="linear", description="The SVM's kernel: `linear` or `rbf`."
    )
    k: int = Field(default=5, ge=1, description="The number of neighbours in kNN.")
    splits: int = Field(
        default=200, ge=20, description="Random splits that a claim is judged on; fewer if large."
    )


def require_six_features(names: list[str]) -> None:
    if len(names) != 6:
        raise InputError("error.paper_needs_six", count=len(names), columns=names)
