from lane_departure.core.arrays import Tables
from lane_departure.core.presentation import Presentation
from lane_departure.report.main import main_report
from lane_departure.report.page import Page
from lane_departure.report.paper import paper_report
from lane_departure.report.word import as_docx
from lane_departure.report.workbook import as_xlsx
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    page = Page.of(job.tables, job.settings(Presentation), job["settings"])
    blocks = list((paper_report if page.by_paper else main_report)(page))
    document, workbook = job.outputs
    document.write_bytes(as_docx(blocks, {path.name: path for path in job.inputs}, job["language"]))
    workbook.write_bytes(as_xlsx(blocks, page.words))
    return {}
