import html
import re
from string import Formatter

import pytest
from fontTools.ttLib import TTFont
from pylopdf_fonts_zh_cn import sans_path, serif_path
from pypdf import PdfReader

from conftest import ROOT, cells_of
from lane_departure.core.stand_in import stand_in
from lane_departure.core.wording.words import Words, entries
from lane_departure.figures.catalogue import FIGURES, PAPER_FIGURES
from make_reference import PAGES, with_reference

LIBRARY = ROOT / "workflow/lane_departure"


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_both_languages_have_every_entry_with_the_same_placeholders():
    english = entries("en")
    chinese = entries("zh")
    assert english.keys() == chinese.keys()
    assert [
        key for key in english if placeholders(english[key]) != placeholders(chinese[key])
    ] == []


def test_every_key_that_the_code_names_is_in_the_catalogue():
    source = "".join(path.read_text("utf-8") for path in LIBRARY.rglob("*.py"))
    named = set(re.findall(r'(?:words|InputError|heading)\(\s*"([\w.]+)"', source))
    named |= set(re.findall(r'"(error\.[\w.]+)"', source))
    named |= {f"caption.{figure.name}" for figure in FIGURES}
    named |= {f"paper.caption.{figure.name}" for figure in PAPER_FIGURES}
    assert len(named) > 200
    assert named - entries("en").keys() == set()


@pytest.mark.parametrize("font", [sans_path(), serif_path()], ids=["sans", "serif"])
def test_the_shipped_fonts_hold_every_chinese_character_that_we_write(font):
    text = "".join(entries("zh").values()) + (ROOT / "config/claims.yaml").read_text("utf-8")
    assert {ord(c) for c in text if ord(c) >= 0x2E80} <= TTFont(font).getBestCmap().keys()


def test_chinese_sets_a_space_against_latin_names_only():
    words = Words("zh")
    assert words("finding.better", model="SVM", others="kNN") == "SVM 的排序效果显著优于 kNN。"
    assert (
        words("finding.better", model="逻辑回归", others="决策树")
        == "逻辑回归的排序效果显著优于决策树。"
    )


@pytest.mark.parametrize("name", PAGES)
def test_the_references_are_current(name):
    page = (ROOT / name).read_text("utf-8")
    assert with_reference(name, page) == page


def test_awkward_and_chinese_names_stay_text_in_a_chinese_report(project):
    names = [
        "=SUM(A1:A2)",
        "<b>offset</b>",
        "cost $ per km $",
        "#1_curve/km*",
        "_width",
        "线置信度",
    ]
    table = stand_in().set_axis([*names, "是否偏离"], axis=1)
    table["是否偏离"] = table["是否偏离"].map({1: "偏离", 0: "正常"})
    table["cost $ per km $"] = 0.1
    table.iloc[3, 1] = 40.0
    table.iloc[7, 5] = None
    table.rename_axis("序号").to_csv(project.folder / "data/(我的) 表.csv", encoding="gbk")
    project.run(
        "--config", "table=data/(我的) 表.csv", "language=zh", "models=knn", "results=输出 1"
    )

    results = project.folder / "输出 1"
    markup = (results / "report.html").read_text("utf-8")
    pages = "".join(page.extract_text() for page in PdfReader(results / "report.pdf").pages)
    figure = PdfReader(results / "figures/fig3_mutual_information.pdf").pages[0].extract_text()
    assert "<b>offset" not in markup and "@font-face" in markup
    for name in names:
        for text in (html.unescape(markup), pages, figure):
            assert name.replace(" ", "") in "".join(text.split())
    for said in ("序号（行序号）", "是常数", "第 5 行为 40.0", "1 个空单元格"):
        assert said in markup
    assert "合成数据" not in markup
    assert cells_of(results / "tables/zscore.csv")[1][0] == "'=SUM(A1:A2)"
    assert [
        log.name for log in results.glob("logs/*") if "missing from font" in log.read_text("utf-8")
    ] == []
