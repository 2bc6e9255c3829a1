# Figures are drawn from tables on disk.
BY_NAME = {figure.name: figure for figure in FIGURES}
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


rule svg:
    """Any figure as SVG, when asked for by name."""
    input:
        lambda wildcards: tables(*BY_NAME[wildcards.figure].sources),
    output:
        f"{RESULTS}/figures/{{figure}}.svg",
    wildcard_constraints:
        figure="|".join(BY_NAME),
    params:
        job=lambda wildcards: drawing(BY_NAME[wildcards.figure])(wildcards),
    script:
        STEP
