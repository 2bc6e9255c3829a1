"""Collects what a table leaves open, and writes the lines of settings that would settle it."""

from dataclasses import dataclass, field
from typing import Any

import yaml

from lane_departure.core.errors import InputError
from lane_departure.core.schema import TableSettings

_UNLIMITED_WIDTH = 10**6  # characters, so that YAML never wraps a line


@dataclass
class Questions:
    """The questions about one table so far. Each is an `InputError`, and may propose its answer."""

    settings: TableSettings
    """The user's settings, with every proposed answer so far."""
    asked: list[InputError] = field(default_factory=list)
    answers: dict[str, Any] = field(default_factory=dict)
    """The value of each setting for which a question has made a proposal."""

    def add(self, error: InputError) -> bool:
        """Note a question and adopt its proposal. Return whether that changed the settings.

        Only then can the reading go on.
        """
        if not any(vars(error) == vars(asked) for asked in self.asked):
            self.asked.append(error)
        answers = {}
        for setting, proposed in error.proposed.items():
            answers[setting] = _merged(getattr(self.settings, setting), proposed)
        before = self.settings
        self.settings = self.settings.model_copy(update=answers)
        self.answers |= answers
        return self.settings != before

    def as_error(self) -> InputError:
        """Return one error that asks all the questions, with the lines to paste into the config."""
        if not self.answers:
            return self.asked[0]
        lines = [_settings_line(setting, value) for setting, value in self.answers.items()]
        return InputError("error.questions", questions=self.asked, settings="\n".join(lines))


def _settings_line(setting: str, value: object) -> str:
    """Return one line of YAML, such as `ignore: [id, note]`."""
    in_braces = yaml.safe_dump(
        {setting: value}, default_flow_style=True, allow_unicode=True, width=_UNLIMITED_WIDTH
    )
    return in_braces.strip()[1:-1]


def _merged(given: Any, proposed: Any) -> Any:
    """Return a setting's `given` value together with the `proposed` one.

    A pasted line replaces the user's own, so it must hold what that held.
    """
    if isinstance(proposed, list):
        return list(dict.fromkeys([*(given or []), *proposed]))
    if not isinstance(proposed, dict):
        return proposed

    # The proposal gives codes for `missing` by column.
    if isinstance(given, list) and given:  # The user has one list for all columns, and keeps it.
        all_codes = []
        for codes in proposed.values():
            all_codes += codes
        return _merged(given, all_codes)
    by_column = dict(given or {})
    for column, codes in proposed.items():
        by_column[column] = _merged(by_column.get(column, []), codes)
    return by_column
