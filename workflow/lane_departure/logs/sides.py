"""The side of a turn signal or an alarm, as bits. One whose side is unknown is for both."""

import re

LEFT = 1
RIGHT = 2
BOTH = 3
SIDES = {"left": LEFT, "right": RIGHT}
_WORDS = {LEFT: r"\b(left|l)\b|左", RIGHT: r"\b(right|r)\b|右"}


def side_named(text: str) -> int:
    """LEFT for `left`, `BlinkL` or `左转`; BOTH if the text names neither side, or both."""
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", text).lower()
    return sum(side for side, word in _WORDS.items() if re.search(word, words)) or BOTH
