"""The base of all settings, and the settings of the file reader."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Strict(BaseModel):
    """Refuses unknown keys. Numbers pass as text, since `--config label=7` arrives as one."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False
    )


class ReadOptions(Strict):
    """Each is recognised from the file, and needs setting only when a message asks for it."""

    header: bool | None = Field(None, description="Whether the table has a row of column names.")
    separator: Literal["comma", "semicolon", "tab", "bar", "space"] | None = Field(
        None, description="What separates cells: `comma`, `semicolon`, `tab`, `bar` or `space`."
    )
    decimal: Literal["point", "comma"] | None = Field(
        None, description="The decimal mark: `point` or `comma`."
    )
    encoding: str | None = Field(None, description="The text encoding, such as `big5`.")
    sheet: str | None = Field(None, description="The sheet of a workbook, by name.")
