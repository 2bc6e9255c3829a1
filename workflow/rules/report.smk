# The judgements, and one outline that is written as HTML, PDF, Word and Excel.

from lane_departure.report.sources import report_tables


rule findings:
    """Turn scores and intervals into the judgements that the report states."""
    input:
        tables("models", "metrics", "comparisons", "learning_curve", "importance", "subset_choice"),
        tables("warnings") if SETTINGS.uses_logs else [],
    output:
        tables("findings"),
    params:
        job=step("findings"),
    script:
        STEP


rule report:
    """The findings, the evidence for them, and where it all came from."""
    input:
        figure_files(FIGURES),
        tables(*report_tables(SETTINGS.uses_logs)),
    output:
        html=f"{RESULTS}/report.html",
        pdf=f"{RESULTS}/report.pdf",
    params:
        job=writing("report", RUN.shown_settings()),
    script:
        STEP


rule office:
    """The same report for Word, and its tables for Excel."""
    input:
        figure_files(FIGURES),
        tables(*report_tables(SETTINGS.uses_logs)),
    output:
        f"{RESULTS}/report.docx",
        f"{RESULTS}/tables.xlsx",
    params:
        job=writing("office", RUN.shown_settings()),
    script:
        STEP


ENGINE.belongs_to("report", rules.office.output)
