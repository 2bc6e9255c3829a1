"""The judgements, and the report in its four formats."""

from lane_departure.steps.job import Job


def findings(job: Job) -> None:
    import pandas as pd

    from lane_departure.analysis.model_findings import judge_models
    from lane_departure.warning.system_findings import judge_warnings

    found = list(judge_models(job.tables))
    if "warnings" in job.tables:
        found += judge_warnings(job.tables["warnings"])
    job.write({"findings": pd.DataFrame(found, columns=["question", "subject", "answer"])})


def latex(job: Job) -> None:
    from lane_departure.core.presentation import Presentation
    from lane_departure.report.headline_numbers import headline_numbers
    from lane_departure.report.latex import as_latex
    from lane_departure.report.main import main_report
    from lane_departure.report.page import Page

    page = Page.of(job.tables, job.settings(Presentation), job["settings"])
    figures = {path.name: path for path in job.input["figures"]}
    blocks = list(main_report(page, list(dict.fromkeys(path.stem for path in figures.values()))))
    for name, content in as_latex(blocks, headline_numbers(page), figures, page.words).items():
        job.write_further(job.output["main"][0].parent / name, content)


def report(job: Job) -> None:
    from concurrent.futures import ThreadPoolExecutor

    from lane_departure.core.presentation import Presentation
    from lane_departure.report.html import as_html
    from lane_departure.report.main import headline, main_report, unused_names
    from lane_departure.report.page import Page
    from lane_departure.report.paper import paper_report
    from lane_departure.report.pdf import as_pdf
    from lane_departure.report.word import as_docx
    from lane_departure.report.workbook import as_xlsx

    page = Page.of(job.tables, job.settings(Presentation), job["settings"])
    files = {
        path.name: path for path in [*job.inputs, *job.outputs] if path.parent.name == "figures"
    }
    figures = [path.stem for path in files.values() if path.suffix == ".png"]
    blocks = list(paper_report(page) if page.by_paper else main_report(page, figures))
    with ThreadPoolExecutor(1) as typesetter:  # It is no Python, so it can run beside the rest.
        pdf = typesetter.submit(as_pdf, blocks, files, job["language"])
        job.output["html"][0].write_bytes(as_html(blocks, files, page.words).encode())
        job.output["docx"][0].write_bytes(as_docx(blocks, files, job["language"]))
        job.output["xlsx"][0].write_bytes(as_xlsx(blocks, page.words))
        job.output["pdf"][0].write_bytes(pdf.result())
    if not page.by_paper:
        job.notices += unused_names(job.tables["columns"], job["own_names"], page.words)
        job.notices += headline(page)
