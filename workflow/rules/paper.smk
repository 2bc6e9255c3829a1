# The 2013A paper by its own method, faults included, and a verdict on each of its claims.

from lane_departure.core.checksums import checksum
from lane_departure.report.tables_needed import paper_tables

CLAIMS = ROOT / "config" / "claims.yaml"


rule check_paper:
    """Stop before any training if the table does not suit the paper's method."""
    input:
        tables=tables("columns"),
    output:
        checked=work("paper_features"),
    log:
        log_file("check_paper"),
    priority: 3
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("paper.check_paper"),
    run:
        call(locals())


rule fit_as_paper:
    """Run the paper's method, and set each claim beside what the main study finds."""
    input:
        rows=ROWS,
        checked=rules.check_paper.output,
        models=MODEL_FILES,
        main_study=tables("dataset", "metrics", "thresholds") + work("predictions"),
        claims=lambda wildcards: CLAIMS.as_posix(),
    output:
        tables=tables(*paper_tables(), folder=PAPER),
    log:
        log_file("fit_as_paper"),
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("paper.fit_as_paper", settings=["paper", "seed", "bins"], claims=checksum(CLAIMS)),
    run:
        call(locals())


rule paper:
    """The paper's eight figures, and the verdicts as a report."""
    input:
        tables=rules.fit_as_paper.output,
    output:
        figures=figures_of("paper"),
        html=f"{PAPER}/report.html",
        pdf=f"{PAPER}/report.pdf",
        docx=f"{PAPER}/report.docx",
        xlsx=f"{PAPER}/tables.xlsx",
    log:
        log_file("paper"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=writing_step("paper.paper", by_paper=True),
    run:
        call(locals())


rule paper_svg:
    """One of the eight figures as SVG, when asked for by name."""
    input:
        tables=lambda wildcards: tables(*FIGURES[wildcards.figure].sources, folder=PAPER),
    output:
        figures=f"{PAPER}/figures/{{figure}}.svg",
    log:
        log_file("paper_svg_{figure}"),
    wildcard_constraints:
        figure="|".join(figure.name for figure in PAPER_FIGURES),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=svg_step("paper_svg"),
    run:
        call(locals())
