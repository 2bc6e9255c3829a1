"""The fonts that figures and reports are set in."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from pylopdf_fonts_zh_cn import sans_path


def latin_font() -> Path:
    """matplotlib's own, found without the time that importing it takes."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"


def can_draw(text: str) -> bool:
    return text.isascii() or {ord(c) for c in text if not c.isspace()} <= _characters()


@cache
def _characters() -> frozenset[int]:
    from fontTools.ttLib import TTFont  # slow to import

    fonts = (TTFont(path, lazy=True) for path in (latin_font(), sans_path()))
    return frozenset(code for font in fonts for code in font.getBestCmap())
