"""Renders one outline twice: as a self-contained HTML file and as a typeset PDF."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from lane_departure.core.wording.catalogue import Words
from lane_departure.report.html import as_html
from lane_departure.report.page import Block, Page
from lane_departure.report.pdf import as_pdf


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
