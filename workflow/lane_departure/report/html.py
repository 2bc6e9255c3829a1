"""An outline as one self-contained HTML file."""

import base64
import io
import json
from pathlib import Path

import jinja2
from pylopdf_fonts_zh_cn import sans_path

from lane_departure.core.wording.words import Words
from lane_departure.report.formulas import as_mathml
from lane_departure.report.page import TEMPLATES, Block

_FIRST_CHINESE_CODE_POINT = 0x2E80
# Screen pixels for each pixel of a 300 dpi figure, so that all figures share one text size.
_SCREEN_SCALE = 0.38
# Where the header of a PNG file holds the size in pixels.
_PNG_WIDTH_BYTES = slice(16, 20)
_PNG_HEIGHT_BYTES = slice(20, 24)


def template(name: str) -> jinja2.Template:
    """Return the file `name` of `templates/` as a template that escapes the text put into it."""
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    return environment.from_string((TEMPLATES / name).read_text(encoding="utf-8"))


def as_html(blocks: list[Block], files: dict[str, Path], words: Words) -> str:
    """Return the outline as HTML. `files` holds the figures by file name, such as `folds.png`."""
    labels = {key: words(f"report.{key}") for key in ("contents", "other_formats", "scroll", "tap")}
    all_text = json.dumps([blocks, labels], ensure_ascii=False)
    font = chinese_font(all_text)
    return template("report.html").render(
        blocks=blocks,
        language=words.language,
        image=lambda name: _embedded_image(files[f"{name}.png"]),
        mathml=as_mathml,
        font=font,
        **labels,
    )


def _embedded_image(path: Path) -> dict[str, object]:
    """Return a PNG file's `data` in base64, and its `width` and `height` in screen pixels."""
    png = path.read_bytes()
    width = int.from_bytes(png[_PNG_WIDTH_BYTES])
    height = int.from_bytes(png[_PNG_HEIGHT_BYTES])
    return {
        "data": base64.b64encode(png).decode(),
        "width": round(width * _SCREEN_SCALE),
        "height": round(height * _SCREEN_SCALE),
    }


def chinese_font(text: str) -> str:
    """Return a WOFF font, in base64, with just the Chinese characters of `text`.

    A page embeds it for readers whose machine has no Chinese font. The result is empty if the text
    has no such characters.
    """
    code_points = {ord(character) for character in set(text)}
    needed = sorted(point for point in code_points if point >= _FIRST_CHINESE_CODE_POINT)
    if not needed:
        return ""
    from fontTools import subset  # slow to import

    options = subset.Options(flavor="woff", layout_features=[], hinting=False)
    font = subset.load_font(sans_path(), options)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=needed)
    subsetter.subset(font)
    stream = io.BytesIO()
    subset.save_font(font, stream, options)
    return base64.b64encode(stream.getvalue()).decode()
