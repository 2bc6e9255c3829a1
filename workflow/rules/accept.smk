# The gate. The verdicts are a rule's own output, so that they stay when the gate fails.


# With the highest priority and every core, it runs alone, and so before any training.
rule check_assumptions:
    """Ask for a vehicle's width or a speed's unit that is not known."""
    input:
        about=tables("log_drives", "log_columns"),
    output:
        checked=f"{BUILD}/work/nothing_assumed",
    log:
        log_file("check_assumptions"),
    priority: 10
    localrule: True
    conda:
        ENVIRONMENT
    threads: EVERY_CORE
    resources:
        mem_mb=memory,
    params:
        job=step("warnings.check_assumptions"),
    run:
        call(locals())


rule check_requirements:
    """Judge the system of `require`. Only a trained one needs any training."""
    input:
        **system_required(),
        checked=rules.check_assumptions.output.checked,
        about=tables("log_summary", "log_drives", "reviewed"),
    output:
        tables=tables("acceptance", "acceptance_events"),
        page=f"{BUILD}/acceptance.html",
        verdict=f"{BUILD}/work/acceptance.json",
    log:
        log_file("check_requirements"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step(
            "warnings.check_requirements",
            settings=[*JUDGING_SETTINGS, "require", "seed"],
            reads=[*EVENTS_PAGE, *wording("common", "drives")],
            **RUN.presentation,
        ),
    run:
        call(locals())


rule accept:
    """Publish the verdict, and fail unless every requirement is met."""
    input:
        shown=[
            *tables("acceptance", "acceptance_events", "coverage"),
            rules.check_requirements.output.page,
        ],
        verdict=rules.check_requirements.output.verdict,
    log:
        log_file("accept"),
    priority: -1
    localrule: True
    conda:
        ENVIRONMENT
    threads: EVERY_CORE
    run:
        SESSION.gate(input.verdict)
