# One outline, written as HTML and as PDF.


from lane_departure.report.needs import report_tables


rule report:
    """The findings, the evidence for them, and where it all came from."""
    input:
        figure_files(FIGURES),
        tables(*report_tables(SETTINGS.uses_logs)),
    output:
        html=f"{RESULTS}/report.html",
        pdf=f"{RESULTS}/report.pdf",
    log:
        log_of("report"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=writing("report", RUN.shown_settings()),
    script:
        "../scripts/report.py"
