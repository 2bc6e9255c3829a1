"""What a table leaves open, and the lines of settings that would settle it."""

from dataclasses import dataclass, field
from typing import Any

import yaml

from lane_departure.core.errors import InputError
from lane_departure.core.schema import TableSettings


@dataclass
class Questions:
    settings: TableSettings
    """With every proposed answer so far."""
    asked: list[InputError] = field(default_factory=list)
    answers: dict[str, Any] = field(default_factory=dict)

    def add(self, error: InputError) -> bool:
        """Whether its proposal lets the reading go on."""
        if not any(vars(error) == vars(asked) for asked in self.asked):
            self.asked.append(error)
        answers = {k: _joined(getattr(self.settings, k), v) for k, v in error.proposed.items()}
        before = self.settings
        self.settings = self.settings.model_copy(update=answers)
        self.answers |= answers
        return self.settings != before

    def as_error(self) -> InputError:
        if not self.answers:
            return self.asked[0]
        lines = (
            yaml.safe_dump({key: value}, default_flow_style=True, allow_unicode=True, width=10**6)
            for key, value in self.answers.items()
        )
        settings = "\n".join(line.strip()[1:-1] for line in lines)
        return InputError("error.questions", questions=self.asked, settings=settings)


def _joined(given: Any, proposed: Any) -> Any:
    """A pasted line replaces the user's own, so it must hold what that held."""
    if isinstance(proposed, dict) and isinstance(given, list) and given:
        proposed = [code for codes in proposed.values() for code in codes]
    if isinstance(proposed, dict):
        given = given or {}
        return given | {
            name: _joined(given.get(name, []), codes) for name, codes in proposed.items()
        }
    return (
        list(dict.fromkeys([*(given or []), *proposed])) if isinstance(proposed, list) else proposed
    )
