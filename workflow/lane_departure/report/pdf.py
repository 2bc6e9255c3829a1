"""An outline as a PDF, typeset by Typst."""

import json
import shutil
import tempfile
from pathlib import Path

import typst
from pylopdf_fonts_zh_cn import sans_path

from lane_departure.core.fonts import latin_font
from lane_departure.report.page import TEMPLATES, Block


def as_pdf(blocks: list[Block], files: dict[str, Path], language: str) -> bytes:
    """Return the content of a PDF file.

    Args:
        blocks: The outline. It reaches Typst as data, never as source code.
        files: The figures by file name, such as `folds.pdf`.
        language: The language of the text, `en` or `zh`.
    """
    figure_files = [f"{block['name']}.pdf" for block in blocks if block["kind"] == "figure"]
    # Typst reads only below its root folder, so what it needs is copied there.
    with tempfile.TemporaryDirectory() as folder:
        for name in figure_files:
            shutil.copyfile(files[name], Path(folder, name))
        # With this font, the text can show every alphabet that the figures can.
        shutil.copy(latin_font(), folder)
        source = shutil.copyfile(TEMPLATES / "report.typ", Path(folder, "report.typ"))
        return typst.compile(
            source,
            font_paths=[sans_path().parent, Path(folder)],
            ignore_system_fonts=True,
            sys_inputs={"blocks": json.dumps(blocks), "language": language},
        )
