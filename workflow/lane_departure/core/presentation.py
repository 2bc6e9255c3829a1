"""The settings that change how results look, and never what they are."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from lane_departure.core.errors import InputError
from lane_departure.core.schema import Strict, Text, Texts

OWN_STYLES = ("colour", "grey")


def _in_order(value: Any) -> Any:
    """`{1: a, 0: b}` stands for `[b, a]`."""
    if isinstance(value, dict) and sorted(map(str, value)) in (
        ["0", "1"],
        ["negative", "positive"],
    ):
        return [value[key] for key in sorted(value, key=str)]
    return value


def _british(value: Any) -> Any:
    return {"color": "colour", "gray": "grey"}.get(str(value), value)


class Presentation(Strict):
    language: Literal["en", "zh"] = Field(default="en", description="`en` or `zh`.")
    title: Text | None = Field(default=None, description="The report's title.")
    names: dict[Text, Text] = Field(
        default={}, description="What to call columns, as `{f2: Lateral offset (m)}`."
    )
    classes: (
        Annotated[Texts, Field(min_length=2, max_length=2), BeforeValidator(_in_order)] | None
    ) = Field(
        default=None,
        description="What to call the classes, the negative first: `[Safe, Departing]`.",
    )
    figure_style: Annotated[Text, BeforeValidator(_british)] = Field(
        default="colour", description="`colour`, `grey`, or the path of a matplotlib style file."
    )

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        shown = list(self.names.values())
        for name in (name for name in shown if shown.count(name) > 1):
            raise InputError("error.same_name", name=name)
        return self
