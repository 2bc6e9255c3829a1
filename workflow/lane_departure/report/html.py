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

_FIRST_CJK = 0x2E80
# Screen pixels for each pixel of a 300 dpi figure, so that all figures share one text size.
_SCREEN_SCALE = 0.38


def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    return environment.from_string((TEMPLATES / name).read_text(encoding="utf-8"))


def as_html(blocks: list[Block], files: dict[str, Path], words: Words) -> str:
    def image(name: str) -> dict[str, object]:
        png = files[f"{name}.png"].read_bytes()
        width, height = (round(int.from_bytes(png[at : at + 4]) * _SCREEN_SCALE) for at in (16, 20))
        return {"data": base64.b64encode(png).decode(), "width": width, "height": height}

    labels = {key: words(f"report.{key}") for key in ("contents", "other_formats", "scroll", "tap")}
    font = chinese_font(json.dumps([blocks, labels], ensure_ascii=False))
    return template("report.html").render(
        blocks=blocks,
        language=words.language,
        image=image,
        mathml=as_mathml,
        font=font,
        **labels,
    )


def chinese_font(text: str) -> str:
    """Just the glyphs that the text needs, for readers whose machine has no Chinese font."""
    needed = sorted({ord(character) for character in text if ord(character) >= _FIRST_CJK})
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
