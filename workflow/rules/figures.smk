# Figures are drawn from tables on disk.
belongs_to("figures", figure_files(FIGURES))

for job_name, shown in drawing_jobs(FIGURES).items():
    belongs_to(shown[0].step, figure_files(shown))

    rule:
        """Draw a few of one step's figures from its tables."""
        name:
            job_name
        input:
            sources(shown),
        output:
            drawn(shown),
        log:
            log_of(job_name),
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
