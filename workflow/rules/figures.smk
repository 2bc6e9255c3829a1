# Figures are drawn from tables on disk.
ENGINE.belongs_to("figures", figure_files(FIGURES))


for figure in FIGURES:
    ENGINE.belongs_to(figure.step, figure_files([figure]))

    rule:
        """Draw one figure from its tables."""
        name:
            f"draw_{figure.name}"
        input:
            tables(*figure.sources),
        output:
            drawn(figure, RESULTS, "Figures"),
        params:
            job=drawing(figure),
        script:
            STEP


rule figures:
    """Every figure, as PNG and PDF."""
    input:
        figure_files(FIGURES),
