"""The settings that change how results look, and never what they are."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from lane_departure.core.errors import InputError
from lane_departure.core.schema import Strict, Text, Texts

OWN_STYLES = ("colour", "grey")


def _classes_as_list(value: Any) -> Any:
    """Return a mapping of the two classes as a list: `{1: a, 0: b}` stands for `[b, a]`."""
    if not isinstance(value, dict):
        return value
    keys = sorted(value, key=str)
    keys_as_text = [str(key) for key in keys]
    if keys_as_text in (["0", "1"], ["negative", "positive"]):
        return [value[key] for key in keys]
    return value


def _british_spelling(value: Any) -> Any:
    return {"color": "colour", "gray": "grey"}.get(str(value), value)


class Presentation(Strict):
    """The language, the names and the style of the report and the figures."""

    language: Literal["en", "zh"] = Field(default="en", description="`en` or `zh`.")
    title: Text | None = Field(default=None, description="The report's title.")
    note: dict[Literal["en", "zh"], Text] | Text | None = Field(
        default=None,
        description="A notice on the report's first page: a text, or `{en: …, zh: …}`.",
    )
    names: dict[Text, Text] = Field(
        default={}, description="What to call columns, as `{f2: Lateral offset (m)}`."
    )
    classes: (
        Annotated[Texts, Field(min_length=2, max_length=2), BeforeValidator(_classes_as_list)]
        | None
    ) = Field(
        default=None,
        description="What to call the classes, the negative first: `[Safe, Departing]`.",
    )
    figure_style: Annotated[Text, BeforeValidator(_british_spelling)] = Field(
        default="colour", description="`colour`, `grey`, or the path of a matplotlib style file."
    )

    @property
    def note_text(self) -> str:
        """Return the note in the report's language, or else in the other, or else ""."""
        if not isinstance(self.note, dict):
            return self.note or ""
        return self.note.get(self.language) or next(filter(None, self.note.values()), "")

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        """Raise `InputError` if two columns would be shown under the same name."""
        shown = list(self.names.values())
        for name in shown:
            if shown.count(name) > 1:
                raise InputError("error.same_name", name=name)
        return self
