# The 2013A paper by its own method, faults included, and a verdict on each of its claims.

from lane_departure.core.checksums import checksum
from lane_departure.figures.catalogue import paper_figures
from lane_departure.report.sources import paper_tables

PAPER = f"{RESULTS}/paper"
CLAIMS = ROOT / "config" / "claims.yaml"


rule check_paper:
    """Stop before any training if the table does not suit the paper's method."""
    input:
        tables("columns"),
    output:
        work("paper_features.parquet"),
    priority: 3
    params:
        job=step("check_paper"),
    script:
        STEP


rule paper:
    """The paper's tables, and each claim beside what the sound method finds."""
    input:
        ROWS,
        rules.check_paper.output,
        tables("dataset", "zscore", "metrics", "thresholds"),
        MODEL_FILES,
        work("predictions.parquet"),
        claims=lambda wildcards: CLAIMS.as_posix(),
    output:
        tables(*paper_tables(), folder=PAPER),
    priority: 1
    params:
        job=step("paper", "paper", "seed", "bins", claims=checksum(CLAIMS)),
    script:
        STEP


for figure in paper_figures():

    rule:
        """One of Figures 1 to 8 from the paper's tables, by the code that draws the main one."""
        name:
            f"draw_paper_{figure.name}"
        input:
            tables(*figure.sources, folder=PAPER),
        output:
            drawn(figure, PAPER, "By the method of the paper"),
        params:
            job=drawing(figure),
        script:
            STEP


rule paper_report:
    """The verdicts, and the eight figures."""
    input:
        figure_files(paper_figures(), PAPER),
        rules.paper.output,
    output:
        html=f"{PAPER}/report.html",
        pdf=f"{PAPER}/report.pdf",
    params:
        job=writing("report", RUN.shown_settings(paper=True)),
    script:
        STEP


rule paper_office:
    """The same for Word and Excel."""
    input:
        figure_files(paper_figures(), PAPER),
        rules.paper.output,
    output:
        f"{PAPER}/report.docx",
        f"{PAPER}/tables.xlsx",
    params:
        job=writing("office", RUN.shown_settings(paper=True)),
    script:
        STEP


rule paper_svg:
    """One of the eight figures as SVG, when asked for by name."""
    input:
        lambda wildcards: tables(*BY_NAME[wildcards.figure].sources, folder=PAPER),
    output:
        f"{PAPER}/figures/{{figure}}.svg",
    wildcard_constraints:
        figure="|".join(figure.name for figure in paper_figures()),
    params:
        job=lambda wildcards: drawing(BY_NAME[wildcards.figure])(wildcards),
    script:
        STEP


ENGINE.belongs_to("paper", figure_files(paper_figures(), PAPER))
ENGINE.belongs_to("paper", [*rules.paper_report.output, *rules.paper_office.output])
