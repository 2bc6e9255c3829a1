"""Workbooks of every kind, zipped tables, and encodings."""

import gzip
import io
import tracemalloc
import zipfile

import openpyxl
import pytest
import xlwt

from lane_departure.core.stand_in import stand_in
from lane_departure.inputs.limits import LIMITS
from support.messages import message
from support.tables import roles

CLEAN = stand_in()
ROWS = [list(CLEAN), *CLEAN.astype(object).to_numpy().tolist()]
ODS = """<o:document-content xmlns:o="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns:calcext="urn:calcext"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><o:body><o:spreadsheet>
<table:table table:name="A">{}</table:table></o:spreadsheet></o:body></o:document-content>"""


def zipped(**members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def xlsx(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("A")
    for line, row in enumerate(rows):
        for place, value in enumerate(row):
            own = sheet.row(line)
            (own.set_cell_error if value == "#DIV/0!" else own.write)(place, value)
    book.save(data := io.BytesIO())
    return data.getvalue()


def ods(rows):
    def cell(value):
        kind = (
            'office:value-type="string"'
            if isinstance(value, str)
            else f'office:value-type="float" office:value="{value}"'
        )
        if value == "#DIV/0!":
            kind += ' office:string-value="" calcext:value-type="error"'
        return f"<table:table-cell {kind}><text:p>{value}</text:p></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = ODS.replace("<o:", "<office:").replace("/o:", "/office:").replace(":o=", ":office=")
    parts = {"content.xml": content.format(body), "META-INF/manifest.xml": "<manifest/>"}
    return zipped(mimetype="application/vnd.oasis.opendocument.spreadsheet", **parts)


def with_cell(value, place=1):
    return [*ROWS[:5], [*ROWS[5][:place], value, *ROWS[5][place + 1 :]], *ROWS[6:]]


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_each_kind_of_workbook_gives_the_same_rows_zipped_or_not(load, save):
    for content in (save(ROWS), zipped(**{"a/t.x": save(ROWS), "__MACOSX/._t": "", "README": ""})):
        assert load(content)["rows"].equals(load(CLEAN)["rows"])


def test_of_two_zipped_tables_none_is_picked(load):
    assert "holds a and b" in message(lambda: load(zipped(a="x,y\n1,2", b="x,y\n1,2")))


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_an_error_cell_is_named_unless_its_column_is_ignored(load, save):
    content = save(with_cell("#DIV/0!"))
    assert "line 6, column “f2” holds the error #DIV/0!" in message(lambda: load(content))
    assert len(load(content, ignore=["f2"])["rows"]) == 200


@pytest.mark.parametrize(("place", "name"), [(1, "f2"), (6, "label")])
def test_a_formula_without_a_saved_value_is_named(load, place, name):
    content = xlsx(with_cell("=A2*2", place))
    assert f"line 6, column “{name}” holds a formula" in message(lambda: load(content))


def test_a_header_of_two_rows_gives_each_column_its_name(load):
    upper = ["f1", "Left", None, "Right", None, "speed", "label"]
    lower = [None, "line", "trust", "line", "type", "(km/h)", None]
    names = ["f1", "Left line", "trust", "Right line", "type", "speed (km/h)", "label"]
    assert list(roles(load(xlsx([["Frames"], upper, lower, *ROWS[1:]])))) == names


def test_one_cell_in_the_far_corner_is_refused_before_memory_is_spent(load):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ1000000"] = 1
    book.save(data := io.BytesIO())
    assert "cells" in message(lambda: load(data.getvalue()))


def test_too_many_cells_are_refused_without_holding_them(load, monkeypatch):
    monkeypatch.setitem(LIMITS, "cells", 20_000_000)
    content = gzip.compress((b"1," * 99 + b"1\n") * 210_000, 1)
    tracemalloc.start()
    assert "20,000,000 cells" in message(lambda: load(content))
    assert tracemalloc.get_traced_memory()[1] < 20e6  # The text alone is 42 MB.
    tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "encoding", "shown"),
    [
        ("temp °C", "cp1252", "cp1252"),
        ("gap µm", "cp1252", "cp1252"),
        ("橫向偏移", "gbk", "gb18030"),
        ("车速·均值", "gbk", "gb18030"),
        ("车速", "utf-16", ""),
    ],
)
def test_an_encoding_that_is_not_unicode_is_recorded(load, name, encoding, shown):
    tables = load(CLEAN.rename(columns={"f1": name}).to_csv(index=False).encode(encoding))
    assert (tables["columns"]["column"][0], tables["dataset"]["encoding"][0]) == (name, shown)
