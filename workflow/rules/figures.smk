# Figures are drawn from tables on disk, by one job for each step.
belongs_to("figures", figure_files(FIGURES))

for step in sorted({figure.step for figure in FIGURES}):
    shown = [figure for figure in FIGURES if figure.step == step]
    belongs_to(step, figure_files(shown))

    rule:
        """Draw one step's figures from its tables."""
        name:
            f"draw_{step}"
        input:
            sources(shown),
        output:
            drawn(shown),
        log:
            log_of(f"draw_{step}"),
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=memory,
        params:
            job=drawing(shown),
        script:
            "../scripts/draw.py"


rule figures:
    """Every figure, as PNG and PDF."""
    input:
        figure_files(FIGURES),
