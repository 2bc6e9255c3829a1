"""What readers get: figures that plot their tables, and one report in four formats."""

import re
import shutil
import zipfile

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
import yaml
from PIL import Image
from playwright.sync_api import sync_playwright

from conftest import DRAWING, Project, text_of
from lane_departure.core.stand_in import stand_in
from plots import assert_captions_cite_their_numbers, assert_figures_plot_their_tables

SETTINGS = {
    "table": "data/mine.csv",
    "language": "zh",
    "title": "课程 {报告} <b>",
    "names": {"F2": "=偏移 (m)", "f6": "0012"},
    "classes": ["正常", "压线"],
    "figure_style": "grey",
}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project.fresh(tmp_path_factory.mktemp("presentation") / "project")
    table = stand_in(300).assign(f1=np.resize(["晴", "雨", "雾"], 300))
    table.loc[3, "f3"] = None
    table.to_csv(project.folder / SETTINGS["table"], index=False)
    (project.folder / "config/config.yaml").write_text(yaml.safe_dump(SETTINGS))
    project.run()
    return project


def is_grey(path):
    return np.ptp(np.asarray(Image.open(path).convert("RGB")), axis=2).max() <= 1


def test_each_figure_plots_the_values_of_its_tables(finished):
    assert_figures_plot_their_tables(finished.results, logs_only=False)


def test_each_caption_cites_files_that_hold_the_numbers_shown(finished):
    assert_captions_cite_their_numbers(finished.results)


def test_the_users_words_are_shown_and_the_tables_keep_the_columns_own_names(finished):
    report = text_of(finished.results / "report.html")
    for said in ("课程 {报告} <b>", "=偏移 (m) + 0012", "判为：压线"):
        assert said in report
    assert "f2" in set(finished.table("zscore")["feature"])


def test_every_figure_is_grey_when_asked(finished):
    assert [p.name for p in finished.results.glob("figures/*.png") if not is_grey(p)] == []


def test_word_gets_real_headings_captions_tables_and_equations(finished):
    path = finished.results / "report.docx"
    document, markup = docx.Document(path), (finished.results / "report.html").read_text("utf-8")
    styles = pd.Series([paragraph.style.name for paragraph in document.paragraphs]).value_counts()
    assert styles["Heading 1"] == markup.count("<h2 ")
    assert styles["Caption"] == markup.count("<figcaption>")
    assert {table.style.name for table in document.tables} == {"Three-line table"}
    assert (len(document.tables), document.paragraphs[0].text) == (
        markup.count("<table>"),
        SETTINGS["title"],
    )
    source = zipfile.ZipFile(path).read("word/document.xml").decode()
    cells = finished.table("confusion").merge(finished.table("models").query("chosen"))
    cells = cells.query("part == 'test'").iloc[0]
    assert source.count("<m:oMath>") == 5
    assert f">{cells.tp} + {cells.fn}</m:t>" in source


def test_the_workbook_has_numbers_as_numbers_and_the_users_text_as_text(finished):
    book = openpyxl.load_workbook(finished.results / "tables.xlsx")
    header, first = ([cell.value for cell in book.worksheets[0][row]] for row in (3, 4))
    chosen = finished.table("models").query("chosen")["model"].item()
    auc = finished.table("metrics").query(f"model == '{chosen}' and metric == 'auc'").iloc[-1]
    assert header[-3:] == ["AUC", "AUC（下限）", "AUC（上限）"]
    assert first[-3:] == pytest.approx(auc[["value", "low", "high"]].tolist(), abs=5e-4)
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {"=偏移 (m)", "0012"} <= {cell.value for cell in cells if cell.data_type == "s"}
    assert not [cell for cell in cells if cell.data_type == "f"]


def test_new_words_or_a_new_style_fit_nothing_again(finished):
    changes = ("title=Other", "figure_style=colour", "classes=[a,b]", "names={f4: c}")
    planned = finished.planned("--config", *changes)
    assert planned == DRAWING | {"checks", "findings", "report"}


def test_a_name_for_a_column_that_the_table_lacks_is_pointed_out(finished, tmp_path):
    project = finished.copy(tmp_path / "copy")
    done = project.attempt("--config", "language=en", "names={speed: Pace}")
    assert done.returncode == 0 and "that the table lacks: speed." in done.stdout


def test_a_style_file_serves_one_svg_and_then_the_whole_folder(finished, tmp_path):
    project = finished.copy(tmp_path / "copy")
    (project.folder / "journal.mplstyle").write_text("axes.prop_cycle: cycler(color=['123456'])\n")
    svg = "results/figures/fig2_scree.svg"
    project.run(svg, "--config", "figure_style=journal.mplstyle")
    assert "#123456" in (project.folder / svg).read_text("utf-8")
    project.run("--config", "figure_style=journal.mplstyle")
    assert not is_grey(project.results / "figures/overview.png")
    assert "figure_style" in project.refusal(svg, "--config", "figure_style=absent.mplstyle")


@pytest.mark.parametrize("width", [390, 1400])
def test_a_browser_shows_the_contents_and_the_chinese_title_at_any_width(finished, width):
    if not (browser := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Neither chromium nor google-chrome is on the path")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((finished.results / "report.html").as_uri())
        page.evaluate("document.fonts.ready")
        assert page.locator("nav:visible").count() == 1
        assert page.evaluate("document.documentElement.scrollWidth") == width
        tools = page.context.new_cdp_session(page)
        for domain in ("DOM", "CSS"):
            tools.send(f"{domain}.enable")
        root = tools.send("DOM.getDocument")["root"]["nodeId"]
        for selector in ("h2", "th"):
            node = tools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
            fonts = tools.send("CSS.getPlatformFontsForNode", node)["fonts"]
            assert [font["isCustomFont"] for font in fonts] == [True]
    links = re.findall(r'href="([^#"]+)"', (finished.results / "report.html").read_text("utf-8"))
    assert len(links) > 40
    assert all((finished.results / link).is_file() for link in links)
