"""Renders one outline twice: as a self-contained HTML file and as a typeset PDF."""

import base64
import io
import json
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import typst
from pylopdf_fonts_zh_cn import sans_path

from lane_departure.core.fonts import latin_font
from lane_departure.core.wording.catalogue import Words
from lane_departure.report.page import Block, Page

TEMPLATES = Path(__file__).parent / "templates"
_FIRST_CJK = 0x2E80
# Screen pixels for each pixel of a 300 dpi figure, so that all figures share one text size.
_SCREEN_SCALE = 0.38


def open_page(tables: Mapping[str, pd.DataFrame], language: str, settings: dict[str, Any]) -> Page:
    return Page(tables, Words.about(tables["dataset"].iloc[0], language), settings)


def publish(
    outline: Iterable[Block], words: Words, inputs: list[Path], outputs: list[Path]
) -> None:
    blocks = list(outline)
    files = {path.name: path for path in inputs}
    html, pdf = outputs
    html.write_bytes(as_html(blocks, files, words).encode())
    pdf.write_bytes(as_pdf(blocks, files, words.language))


def as_html(blocks: list[Block], files: dict[str, Path], words: Words) -> str:
    def image(name: str) -> dict[str, object]:
        png = files[f"{name}.png"].read_bytes()
        width, height = (round(int.from_bytes(png[at : at + 4]) * _SCREEN_SCALE) for at in (16, 20))
        return {"data": base64.b64encode(png).decode(), "width": width, "height": height}

    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    template = environment.from_string((TEMPLATES / "report.html").read_text(encoding="utf-8"))
    contents = words("report.contents")
    font = _chinese_font(json.dumps([blocks, contents], ensure_ascii=False))
    return template.render(
        blocks=blocks, language=words.language, image=image, font=font, contents=contents
    )


def _chinese_font(text: str) -> str:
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


def as_pdf(blocks: list[Block], files: dict[str, Path], language: str) -> bytes:
    # Typst reads only below its root folder, and the text reaches it as data, never as source.
    with tempfile.TemporaryDirectory() as folder:
        for name in (f"{block['name']}.pdf" for block in blocks if block["kind"] == "figure"):
            shutil.copyfile(files[name], Path(folder, name))
        shutil.copy(latin_font(), folder)  # It has the scripts that the figures can draw.
        source = shutil.copyfile(TEMPLATES / "report.typ", Path(folder, "report.typ"))
        return typst.compile(
            source,
            font_paths=[sans_path().parent, Path(folder)],
            ignore_system_fonts=True,
            sys_inputs={"blocks": json.dumps(blocks), "language": language},
        )
