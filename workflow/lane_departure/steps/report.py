from lane_departure.core.arrays import Tables
from lane_departure.core.presentation import Presentation
from lane_departure.report.html import as_html
from lane_departure.report.main import headline, main_report, unused_names
from lane_departure.report.page import Page
from lane_departure.report.paper import paper_report
from lane_departure.report.pdf import as_pdf
from lane_departure.steps.job import Job


def run(job: Job) -> Tables:
    look = job.settings(Presentation)
    page, files = Page.of(job.tables, look, job["settings"]), {p.name: p for p in job.inputs}
    blocks = list((paper_report if page.by_paper else main_report)(page))
    html, pdf = job.outputs
    html.write_bytes(as_html(blocks, files, page.words).encode())
    pdf.write_bytes(as_pdf(blocks, files, look.language))
    if not page.by_paper:
        job.notices += unused_names(job.tables["columns"], job["own_names"], page.words)
        job.notices += headline(page)
    return {}
