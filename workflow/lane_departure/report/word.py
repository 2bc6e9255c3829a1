"""An outline as a Word document, with real headings, captions, tables and equations."""

import io
import re
import zipfile
from datetime import datetime
from pathlib import Path
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH as ALIGN
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Emu, Pt, RGBColor
from docx.table import _Cell

from lane_departure.report.formulas import as_word_math
from lane_departure.report.page import Block, column_shares

_TEXT_WIDTH = Cm(16.6)
_LOCALES = {"en": "en-GB", "zh": "zh-CN"}
_FIGURE_SCALE = 0.88
_SIZES = {
    "Normal": 10.5,
    "Title": 20,
    "Subtitle": 10.5,
    "Heading 1": 14,
    "Heading 2": 12,
    "Caption": 9,
}
_RULE = '<w:{} w:val="single" w:sz="{}" w:color="000000"/>'
_THREE_LINES = f"""<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="ThreeLine">
<w:name w:val="Three-line table"/><w:basedOn w:val="TableNormal"/>
<w:tblPr><w:tblBorders>
{_RULE.format("top", 12)}{_RULE.format("bottom", 12)}</w:tblBorders></w:tblPr>
<w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr>
<w:tcPr><w:tcBorders>{_RULE.format("bottom", 6)}</w:tcBorders></w:tcPr></w:tblStylePr></w:style>"""


def as_docx(blocks: list[Block], files: dict[str, Path], language: str) -> bytes:
    document = _blank(_legal(blocks[0]["text"])[:255], language)
    for block in blocks:
        kind = block["kind"]
        text = _legal(block.get("text", ""))
        if kind == "title":
            document.add_heading(text, 0)
            document.add_paragraph(_legal(block["subtitle"]), "Subtitle")
        elif kind == "heading":
            heading = document.add_heading(text, block["level"])
            heading.paragraph_format.page_break_before = block["new_page"]
        elif kind == "bullets":
            for entry in block["entries"]:
                document.add_paragraph(_legal(entry), "List Bullet")
        elif kind == "references":
            for place, entry in enumerate(block["entries"], start=1):
                document.add_paragraph(f"[{place}] {entry}")._p.style = "Tabletext"
        elif kind == "formula":
            document.paragraphs[-1].paragraph_format.keep_with_next = True
            math = f"<m:oMath>{as_word_math(block['pieces'])}</m:oMath>"
            document.add_paragraph()._p.append(
                parse_xml(f"<m:oMathPara {nsdecls('m')}>{math}</m:oMathPara>")
            )
        elif kind == "figure":
            _figure(document, block, files[f"{block['name']}.png"])
        elif kind == "table":
            _table(document, block)
        else:
            document.add_paragraph().add_run(f"{text} {block.get('file', '')}".strip()).bold = (
                kind == "notice"
            )
    document.save(stream := io.BytesIO())
    return _undated(stream)


def _legal(text: str) -> str:
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


def _blank(title: str, language: str) -> Any:
    document = docx.Document()
    about, (section,), styles = document.core_properties, document.sections, document.styles
    about.title = title
    about.author = ""
    about.comments = ""
    about.language = _LOCALES[language]
    about.created = about.modified = datetime(2000, 1, 1)
    section.page_width = Cm(21)
    section.page_height = Cm(29.7)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Cm(
        2.2
    )
    for name, size in _SIZES.items():
        font = styles[name].font
        font.size = Pt(size)
        font.color.rgb = RGBColor(0, 0, 0)
        font.italic = False
        fonts = styles[name].element.get_or_add_rPr().get_or_add_rFonts()
        fonts.attrib.clear()  # A theme's fonts would win over ours.
        font.name = "Times New Roman"
        fonts.set(qn("w:eastAsia"), "SimHei" if name.startswith(("Title", "Heading")) else "SimSun")
    styles["Caption"].font.bold = False
    styles["Caption"].paragraph_format.space_before = styles[
        "Normal"
    ].paragraph_format.space_after = Pt(6)
    cell = styles.add_style("Table text", WD_STYLE_TYPE.PARAGRAPH)
    cell.base_style, cell.font.size, spacing = styles["Normal"], Pt(9), cell.paragraph_format
    spacing.space_before = Pt(1.5)
    spacing.space_after = Pt(1.5)
    spacing.line_spacing = 1
    styles.element.append(parse_xml(_THREE_LINES))
    # The template is American, with Japanese for East Asian text.
    for declared in (
        *styles.element.iter(qn("w:lang")),
        *document.settings.element.iter(qn("w:themeFontLang")),
    ):
        declared.set(qn("w:val"), _LOCALES[language])
        declared.set(qn("w:eastAsia"), _LOCALES["zh"])
    _field(section.footer.paragraphs[0], "PAGE", "1")
    section.footer.paragraphs[0].alignment = ALIGN.CENTER
    return document


def _field(paragraph: Any, code: str, shown: str) -> None:
    run = f"<w:r><w:t>{shown}</w:t></w:r>"
    paragraph._p.append(
        parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="{code}">{run}</w:fldSimple>')
    )


def _caption(document: Any, block: Block) -> Any:
    """Its number is a field, so that Word can list and refer to it."""
    before, mark, after = block["label"].partition(block["mark"] or "\0")
    paragraph = document.add_paragraph(before, "Caption")
    if mark:
        _field(paragraph, f"SEQ {before.strip()}", mark)
    paragraph.add_run(_legal(f"{after} {block['caption']}"))
    return paragraph


def _figure(document: Any, block: Block, path: Path) -> None:
    paragraph = document.add_paragraph()
    paragraph.alignment = ALIGN.CENTER
    paragraph.paragraph_format.keep_with_next = True
    picture = paragraph.add_run().add_picture(io.BytesIO(path.read_bytes()))
    scale = min(_FIGURE_SCALE, _TEXT_WIDTH / picture.width)
    picture.width, picture.height = round(scale * picture.width), round(scale * picture.height)
    picture._inline.docPr.set("descr", _legal(block["caption"]))
    _caption(document, block)


def _table(document: Any, block: Block) -> None:
    _caption(document, block).paragraph_format.keep_with_next = True
    rows = [block["header"], *block["rows"]]
    table = document.add_table(len(rows), len(rows[0]), "Three-line table")
    shares = column_shares(block)
    widths = [Emu(int(_TEXT_WIDTH * share / sum(shares))) for share in shares]
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    for number, (row, texts) in enumerate(zip(table.rows, rows, strict=True)):
        for flag in ("cantSplit",) if number else ("cantSplit", "tblHeader"):
            row._tr.get_or_add_trPr().append(parse_xml(f"<w:{flag} {nsdecls('w')}/>"))
        for place, (element, text) in enumerate(zip(row._tr.tc_lst, texts, strict=True)):
            cell = _Cell(element, table)
            cell.width, paragraph = widths[place], cell.paragraphs[0]
            paragraph._p.style = "Tabletext"  # By its id: a search by name for each cell is slow.
            first, _, interval = _legal(text).replace("\u00a0", " ").partition("\n")
            paragraph.add_run(first)
            if interval:
                paragraph.add_run(f"\n{interval}").font.size = Pt(7)
            paragraph.alignment = ALIGN.LEFT if place < block["text_columns"] else ALIGN.RIGHT
            paragraph.paragraph_format.keep_with_next = number < min(len(rows) - 1, 12)
    document.add_paragraph()._p.style = "Tabletext"


def _undated(stream: io.BytesIO) -> bytes:
    """So that the same report has the same bytes."""
    with zipfile.ZipFile(stream) as dated, zipfile.ZipFile(plain := io.BytesIO(), "w") as archive:
        for name in dated.namelist():
            packing = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), dated.read(name), packing)
    return plain.getvalue()
