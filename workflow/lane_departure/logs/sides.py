"""Codes the side of a turn signal or an alarm as bits.

`BOTH` is `LEFT | RIGHT`, so `code & LEFT` says whether a code covers the left side. A signal whose
side is unknown counts for both.
"""

import re

LEFT = 1
RIGHT = 2
BOTH = 3
SIDES = {"left": LEFT, "right": RIGHT}

_SIDE_PATTERNS = {LEFT: r"\b(left|l)\b|左", RIGHT: r"\b(right|r)\b|右"}
# Words part at an underscore or a change of case, as in `blink_l`, `BlinkL` and `LDWLeft`.
_BETWEEN_WORDS = r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])"


def side_named(text: str) -> int:
    """Return the side that `text` names, such as LEFT for `left`, `BlinkL` or `左转`.

    The result is BOTH if the text names neither side, or both.
    """
    words = re.sub(_BETWEEN_WORDS, " ", text).lower()
    named = [side for side, pattern in _SIDE_PATTERNS.items() if re.search(pattern, words)]
    return named[0] if len(named) == 1 else BOTH
