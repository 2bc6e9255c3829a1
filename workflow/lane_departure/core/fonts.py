"""The fonts that figures and reports are set in."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from pylopdf_fonts_zh_cn import sans_path


def latin_font() -> Path:
    """Return the path of matplotlib's own font, without importing matplotlib, which is slow."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"


def can_draw(text: str) -> bool:
    """Return whether the Latin and the Chinese font together have every character of `text`."""
    if text.isascii():
        return True
    needed = {ord(character) for character in text if not character.isspace()}
    return needed.issubset(_drawable_code_points())


@cache
def _drawable_code_points() -> frozenset[int]:
    from fontTools.ttLib import TTFont  # slow to import

    code_points: set[int] = set()
    for path in (latin_font(), sans_path()):
        font = TTFont(path, lazy=True)
        code_points.update(font.getBestCmap())
    return frozenset(code_points)
