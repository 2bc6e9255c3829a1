# The gate. The verdicts are a rule's own output, so that they stay when the gate fails.


rule check_requirements:
    """Judge the system of `require`. Only a trained one needs any training."""
    input:
        drives=work(*GATHERED) + tables("log_summary", "reviewed"),
        system=system_required,
    output:
        tables=tables("acceptance"),
        page=f"{RESULTS}/acceptance.html",
        verdict=f"{RESULTS}/work/acceptance.json",
    log:
        log_file("check_requirements"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=params_of(
            systems.check_requirements,
            SETTINGS.pick(*JUDGING, "require", "seed") | RUN.presentation,
            reads=[*EVENTS_PAGE, *wording("common", "drives")],
        ),
    run:
        call(systems.check_requirements, locals())


rule accept:
    """Fail unless every requirement is met."""
    input:
        shown=[*tables("acceptance"), rules.check_requirements.output.page],
        verdict=rules.check_requirements.output.verdict,
    log:
        log_file("accept"),
    localrule: True
    conda:
        ENVIRONMENT
    run:
        SESSION.gate(input.verdict)
