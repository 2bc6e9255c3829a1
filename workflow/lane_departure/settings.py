"""All settings: the one source of defaults, checks and the reference."""

import difflib
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, Field, PositiveFloat, TypeAdapter, ValidationError, model_validator

from lane_departure.core.errors import InputError
from lane_departure.core.locations import refuse_braces
from lane_departure.core.presentation import Presentation
from lane_departure.core.schema import Names, Numbers, Strict, TableSettings, Text, Texts
from lane_departure.core.wording.words import Words
from lane_departure.logs.settings import DriveSettings
from lane_departure.modelling.models import MODELS, Grid
from lane_departure.paper.settings import PaperSettings
from lane_departure.warning.learners import LEARNERS

STAND_IN = "data/stand_in.csv"
STAND_IN_SHA256 = "e66495c1921516717dc781dafdcdcbf443bbd0ebc8ba214c2fd9303aba459985"


class Costs(Strict):
    miss: PositiveFloat = Field(default=1, description="The cost of a missed departure.")
    false_alarm: PositiveFloat = Field(default=1, description="The cost of a false alarm.")


class RunSettings(Strict):
    table: Text = Field(default=STAND_IN, description="A labelled table. The default is synthetic.")
    models: Names | None = Field(
        default=None,
        description="Any of " + ", ".join(MODELS) + ". Unset: the first four, and for logs five.",
    )
    grids: dict[str, dict[str, Texts]] = Field(
        default={},
        description="Values to try, as `{knn: {k: [7]}, svm: {kernel: [linear]}}`.",
    )
    threshold: Literal["f1", "cost"] | Annotated[float, Field(ge=0, le=1)] = Field(
        default="f1", description="`f1`, `cost` or a number from 0 to 1."
    )
    costs: Costs = Field(default=Costs(), description="What `threshold=cost` minimises.")
    test_share: float = Field(
        default=0.3, ge=0.05, le=0.9, description="The share of rows that is kept for the test."
    )
    bins: int = Field(default=5, ge=2, le=100, description="Bins for mutual information.")
    seed: int = Field(default=0, ge=0, lt=2**31, description="Fixes the split and every sample.")
    results: Text = Field(default="results", min_length=1, description="The output folder.")
    new: Text | None = Field(default=None, description="A table or log for `predict`.")
    same_units: bool = Field(
        default=False, description="Score `new` even if a column's range suggests another unit."
    )
    synthetic: bool = Field(default=False, description="Label the results as synthetic.")
    paper: PaperSettings = Field(default=PaperSettings(), description="What the paper leaves open.")


class Settings(DriveSettings, TableSettings, Presentation, RunSettings):
    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name in [*(self.models or []), *self.grids]:
            if name not in MODELS:
                raise InputError("error.no_model", name=name, models=list(MODELS))
        for name, grid in self.grids.items():
            for key, values in grid.items():
                _parsed(name, key, values)
        if self.uses_logs:
            of_tables = "table label positive group categories clusters missing not_missing"
            for key in of_tables.split():
                if getattr(self, key) != Settings.model_fields[key].default:
                    raise InputError("error.table_or_logs", name=key)
        forms = filter(None, [self.log_format, self.new_format])
        logged = {name for form in forms for kind in form.kinds for name in kind.warnings}
        for name in (logged - {"logged"} | self.systems.keys()) & {
            *MODELS,
            *Words("en").under("drives.name"),
        }:
            raise InputError("drives.error.system_name", name=name)
        for name in logged & self.systems.keys():
            raise InputError("drives.error.system_name", name=name)
        if self.require and self.require.system not in self.untrained_systems:
            known = [*self.untrained_systems, *self.trained_systems]
            if self.require.system not in known:
                raise InputError(
                    "drives.error.unknown_system", name=self.require.system, known=known
                )
        refuse_braces(self.results)
        return self

    @property
    def model_names(self) -> list[str]:
        """In the order of the registry, so that the order typed changes nothing."""
        wanted = ("always", "for_logs") if self.uses_logs else ("always",)
        usual = [name for name, model in MODELS.items() if model.by_default in wanted]
        return [name for name in MODELS if name in (self.models or usual)]

    @property
    def untrained_systems(self) -> list[str]:
        """`logged` is the system in a column called `warning`."""
        logged = (name for kind in self.log_format.kinds for name in kind.warnings)
        return [*dict.fromkeys([*logged, *self.systems, "logged"])]

    @property
    def trained_systems(self) -> list[str]:
        from lane_departure.warning.rules import RULES  # slow to import

        return [*RULES, *LEARNERS, *self.model_names]

    def grid(self, model: str) -> Grid:
        own = self.grids.get(model, {})
        return {**MODELS[model].grid, **{key: _parsed(model, key, own[key]) for key in own}}

    def pick(self, *keys: str) -> dict[str, Any]:
        """Just these settings as plain data, which is what Snakemake can compare between runs."""
        return self.model_dump(mode="json", include=set(keys))


def _parsed(model: str, key: str, texts: list[str]) -> list[float | str]:
    """The values of one parameter of a grid."""
    entry = MODELS[model]
    where = {"model": model, "name": key}
    if key in entry.choices:
        if not texts or not {text.lower() for text in texts} <= {*entry.choices[key]}:
            raise InputError("error.word_parameter", known=entry.choices[key], **where)
        return [text.lower() for text in texts]
    if key not in entry.grid:
        raise InputError("error.no_parameter", known=[*entry.grid, *entry.choices], **where)
    try:
        numbers = TypeAdapter(Numbers).validate_python(texts)
    except ValidationError:
        raise InputError("error.number_parameter", **where) from None
    if isinstance(entry.grid[key][0], int) and any(number % 1 for number in numbers):
        raise InputError("error.whole_parameter", **where)
    return list(numbers)


def parse_settings(config: Mapping[str, Any]) -> Settings:
    try:
        return Settings.model_validate(config)
    except ValidationError as error:
        fault = error.errors()[0]
        path = [str(part) for part in fault["loc"]]
        if fault["type"] == "extra_forbidden":
            known = list(_section(path[:-1]).model_fields)
            nearest = difflib.get_close_matches(path[-1].lower(), known, n=1)
            key = "error.misspelt_setting" if nearest else "error.unknown_setting"
            raise InputError(key, name=".".join(path), nearest=nearest) from None
        is_worded = f"setting_fault.{fault['type']}" in Words("en")
        limits = {k: str(v).replace(" or ", ", ") for k, v in fault.get("ctx", {}).items()}
        reason = InputError(f"setting_fault.{fault['type'] if is_worded else 'other'}", **limits)
        if not path:
            raise InputError("error.settings_disagree", reason=reason) from None
        if path[0] == "threshold":
            raise InputError("error.bad_threshold", value=fault["input"]) from None
        raise InputError(
            "error.bad_setting", name=".".join(path), value=repr(fault["input"]), reason=reason
        ) from None


def nested_settings(annotation: object) -> type[BaseModel] | None:
    """The model inside a type such as `list[Source]` or `Simulation | None`."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(nested_settings, get_args(annotation))), None)


def _section(path: list[str]) -> type[BaseModel]:
    section: type[BaseModel] = Settings
    for part in path:
        if part in section.model_fields:
            section = nested_settings(section.model_fields[part].annotation) or section
    return section
