# The 2013A paper by its own method, faults included, and a verdict on each of its claims.


from lane_departure.report.needs import PAPER_TABLES

PAPER = f"{RESULTS}/paper"
CLAIMS = ROOT / "config" / "claims.yaml"


rule paper:
    """The paper's tables, and each claim beside what the sound method finds."""
    input:
        ROWS,
        tables("dataset", "zscore", "metrics", "thresholds"),
        MODEL_FILES,
        work("predictions.parquet"),
        claims=lambda wildcards: CLAIMS.as_posix(),
    output:
        tables(*PAPER_TABLES, folder=PAPER),
    log:
        log_of("paper"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("paper", "paper", "seed", "bins", claims=checksum(CLAIMS)),
    script:
        "../scripts/paper.py"


rule draw_paper:
    """Figures 1 to 8 from the paper's tables, by the code that draws the main ones."""
    input:
        sources(PAPER_FIGURES, PAPER),
    output:
        drawn(PAPER_FIGURES, PAPER, "By the method of the paper"),
    log:
        log_of("draw_paper"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=drawing(PAPER_FIGURES),
    script:
        "../scripts/draw.py"


rule paper_report:
    """The verdicts, and the eight figures."""
    input:
        figure_files(PAPER_FIGURES, folder=PAPER),
        rules.paper.output,
    output:
        html=f"{PAPER}/report.html",
        pdf=f"{PAPER}/report.pdf",
    log:
        log_of("paper_report"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=writing("paper_report", RUN.shown_settings(paper=True)),
    script:
        "../scripts/paper_report.py"


belongs_to("paper", [*rules.draw_paper.output, *rules.paper_report.output])
