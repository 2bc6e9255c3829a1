"""The report's tables as printed, one sheet each, with numbers as numbers."""

import io
import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import Any

import xlsxwriter

from lane_departure.core.wording.words import Words
from lane_departure.report.page import NOTHING, Block

_NUMBER = r"[−-]?\d[\d,]*(?:\.\d+)?(?:e[−+-]\d+)?%?"
_ESTIMATE = re.compile(rf"({_NUMBER})?\s?(?:\[({_NUMBER}),\s({_NUMBER})\])?")
_HEADER_ROW = 2


def as_xlsx(blocks: list[Block], words: Words) -> bytes:
    book = xlsxwriter.Workbook(stream := io.BytesIO(), {"in_memory": True})
    book.set_properties({"title": blocks[0]["text"], "created": datetime(2000, 1, 1)})
    style = cache(lambda **options: book.add_format(options))
    notices = [block["text"] for block in blocks[:2] if block["kind"] == "notice"]
    for block in (block for block in blocks if block["kind"] == "table"):
        sheet = book.add_worksheet(block["label"].rstrip("."))
        sheet.write_string(0, 0, f"{block['label']} {block['caption']}", style(bold=True))
        sheet.write_string(1, 0, " ".join([*block["sources"], *notices]), style(font_color="gray"))
        for place, (title, cells, is_text) in enumerate(_columns(block, words)):
            heading = style(bold=True, top=2, bottom=1, align="left" if is_text else "right")
            sheet.write_string(_HEADER_ROW, place, title, heading)
            sheet.set_column(
                place,
                place,
                min(60, 3 + max(len(text.encode("gb18030")) for text in (title, *cells))),
            )
            for row, text in enumerate(cells, start=_HEADER_ROW + 1):
                rule = 2 * (row == _HEADER_ROW + len(cells))
                if not is_text and re.fullmatch(_NUMBER, text):
                    value, form = _number(text)
                    sheet.write_number(row, place, value, style(num_format=form, bottom=rule))
                else:
                    sheet.write_string(
                        row, place, text, style(bottom=rule, align="left" if is_text else "right")
                    )
    book.close()
    return stream.getvalue()


def _columns(block: Block, words: Words) -> Iterator[tuple[str, list[str], bool]]:
    """Each with its title, and whether it is text. An interval's ends get columns of their own."""
    for place, title in enumerate(block["header"]):
        cells = [row[place] for row in block["rows"]]
        if place < block["text_columns"]:
            yield title, cells, True
            continue
        split: list[Any] = [
            match.groups("")
            if (match := _ESTIMATE.fullmatch(cell))
            else (cell.replace(NOTHING, ""), "", "")
            for cell in cells
        ]
        for at, key in enumerate(("value", "low", "high")):
            if any(cell[at] for cell in split) or not (at or any(map(any, split))):
                yield words(f"report.ends.{key}", title=title), [cell[at] for cell in split], False


def _number(text: str) -> tuple[float, str]:
    """Its value, and Excel's format for showing it as printed."""
    plain = text.replace("−", "-").replace(",", "").removesuffix("%")
    decimals = len(plain.partition(".")[2])
    is_share = text.endswith("%")
    form = (
        ("#,##0" if "," in text else "0") + "." * bool(decimals) + "0" * decimals + "%" * is_share
    )
    return float(plain + "e-2" * is_share), "General" if "e" in plain else form
