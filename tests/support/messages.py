"""What the user is told when the input is refused."""

import pytest
import yaml

from lane_departure.core.errors import InputError
from lane_departure.core.wording.words import Words


def message(action):
    with pytest.raises(InputError) as caught:
        action()
    text = Words("en").explain(caught.value)
    assert Words("zh").explain(caught.value) != text
    return text


def answers(action):
    """The lines that a stop prints for config.yaml, as settings."""
    return yaml.safe_load(message(action).rpartition("\n\n")[2])
