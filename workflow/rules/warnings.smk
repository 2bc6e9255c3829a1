# From the live frames of drive logs to warning systems, their events, and forecasts.

JUDGING_SETTINGS = ["horizon", "min_lead", "min_speed", "cleaning", "standard"]
EVENTS_PAGE = [*wording("report"), "report/templates/events.*"]


rule coverage:
    """Account for every second of each drive: judged, not judged or out of scope, and why."""
    input:
        drives=rules.frames.output.gathered,
    output:
        tables=tables("coverage"),
    log:
        log_file("coverage"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step(
            "warnings.coverage",
            settings=["horizon", "cleaning"],
            own_names=list(SETTINGS.systems),
            model_names=MODELS,
        ),
    run:
        call(locals())


rule fit_system:
    """Fit one learnt warning system, and score every live frame."""
    input:
        frames=LIVE_FRAMES,
        features=tables("columns"),
    output:
        model=f"{BUILD}/models/{{system}}.npz",
        scores=work("{system}/live_scores"),
    log:
        log_file("fit_{system}"),
    wildcard_constraints:
        system="|".join(LEARNERS),
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("warnings.fit_system", settings=["seed"]),
    run:
        call(locals())


rule run_system:
    """Give one of the user's own algorithms the lane readings of every drive."""
    input:
        drives=tables("log_drives"),
        samples=expand(rules.read_logs.output.samples, batch=BATCHES),
        code=code_of_own_system,
    output:
        alarms=work("own/{system}/alarms"),
        answers=f"{BUILD}/models/systems/{{system}}/answers.json",
    log:
        log_file("run_system_{system}"),
    priority: 3
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step(
            "warnings.run_system",
            settings=[*LABELLING_SETTINGS, "standard"],
            per_job=system_to_run,
            always=True,
        ),
    run:
        call(locals())


rule tune_systems:
    """Choose each trained system's constant, alarm logic and threshold, and recommend one."""
    input:
        drives=rules.frames.output.gathered,
        split=VEHICLE_SPLIT,
        learnt=LEARNT_FILES,
        live_scores=expand(rules.fit_system.output.scores, system=LEARNERS),
        models=MODEL_FILES,
        scores=of_each_model("scores"),
        others=of_each_model("other_scores"),
    output:
        systems=SYSTEMS,
        tuning=TUNING,
    log:
        log_file("tune_systems"),
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step(
            "warnings.tune_systems",
            settings=["horizon", "min_lead", "cleaning", "seed", "timely_share"],
        ),
    run:
        call(locals())


rule judge_systems:
    """Judge the trained systems, the logged ones and the user's own, all alike."""
    input:
        drives=rules.frames.output.gathered,
        split=VEHICLE_SPLIT,
        tuning=TUNING,
        models=MODEL_FILES + LEARNT_FILES,
        own=alarms_of(*SETTINGS.systems),
    output:
        tables=tables(
            "warnings",
            "warning_comparisons",
            "warnings_by_vehicle",
            "warning_tradeoff",
            "events",
            "warning_breakdown",
            "lead_demand",
            "lead_times",
            "warning_examples",
            "warning_folds",
        ),
        timelines=work("alarms", "levels", "traces", "unresolved_dropouts"),
        standard=work("trained_standard"),
    log:
        log_file("judge_systems"),
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("warnings.judge_systems", settings=[*JUDGING_SETTINGS, "seed", "timely_share"]),
    run:
        call(locals())


rule warnings:
    """How each system did, and a page on which to filter the events and see each one."""
    input:
        tables=rules.judge_systems.output.tables,
        timelines=rules.judge_systems.output.timelines,
        context=tables("log_summary", "reviewed") + work("tracks", "excursions"),
    output:
        figures=figures_of("warnings"),
        page=PAGES,
    log:
        log_file("warnings"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=drawing_step(
            "warnings.warnings", draws="warnings", settings=JUDGING_SETTINGS, reads=EVENTS_PAGE
        ),
    run:
        call(locals())


rule drift_test:
    """Try the trained systems, and the user's own, on synthetic, steady drifts."""
    input:
        systems=SYSTEMS,
        models=MODEL_FILES + LEARNT_FILES,
        answers=answers_of(*SETTINGS.systems),  # So it runs whenever `run_system` does.
    output:
        tables=tables("drift_test"),
    log:
        log_file("drift_test"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step(
            "warnings.drift_test",
            settings=["horizon", "vehicle_width", "line_offset", "standard"],
            per_job=own_systems,
        ),
    run:
        call(locals())


rule standard:
    """A verdict on each approach to a line, by the regulation's latest margin."""
    input:
        unpack(systems_to_judge),
        about=tables("log_summary"),
    output:
        tables=tables("standard", "standard_coverage"),
        figures=figures_of("standard"),
    log:
        log_file("standard"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=drawing_step("warnings.standard", draws="standard", settings=JUDGING_SETTINGS),
    run:
        call(locals())


rule fit_forecasts:
    """Forecast the lateral offset one horizon ahead."""
    input:
        frames=work("frames", "tracks"),
        split=tables("split"),
    output:
        tables=tables("forecast"),
    log:
        log_file("fit_forecasts"),
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("warnings.fit_forecasts", settings=["horizon", "seed"]),
    run:
        call(locals())


rule forecast:
    """The error of each forecast."""
    input:
        tables=tables("forecast"),
        context=tables("log_summary"),
    output:
        figures=figures_of("forecast"),
    log:
        log_file("forecast"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=drawing_step("draw", draws="forecast"),
    run:
        call(locals())


if SETTINGS.require:

    include: "accept.smk"

else:
    UNAVAILABLE["accept"] = "error.needs_require"
