"""An outline as a typeset PDF."""

import json
import shutil
import tempfile
from pathlib import Path

import typst
from pylopdf_fonts_zh_cn import sans_path

from lane_departure.core.fonts import latin_font
from lane_departure.report.page import TEMPLATES, Block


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
