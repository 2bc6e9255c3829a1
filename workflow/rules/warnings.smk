# From the live frames of drive logs to warning systems, their events, and forecasts.

JUDGING = ("horizon", "min_lead", "cleaning", "standard")
SYSTEMS = f"{RESULTS}/models/warning_systems.joblib"


rule least_margin:
    """Fit the model of the least margin ahead, and score every live frame."""
    input:
        of_logs("tracks", "vehicle_split"),
        tables("columns"),
    output:
        model=work("least_margin/model.joblib"),
        scores=work("least_margin/live_scores.parquet"),
    priority: 2
    params:
        job=step("least_margin", "seed"),
    script:
        STEP


rule warnings:
    """Tune every warning system, recommend one, and judge them all beside the logged ones."""
    input:
        of_logs(*GATHERED, "vehicle_split"),
        rules.least_margin.output.scores,
        least_margin=rules.least_margin.output.model,
        models=MODEL_FILES,
        scores=expand(rules.fit.output.scores, model=MODELS),
        others=expand(rules.fit.output.others, model=MODELS),
    output:
        SYSTEMS,
        tables("warnings", "warning_comparisons", "warnings_by_vehicle", "warning_tradeoff"),
        tables("events", "warning_breakdown", "lead_demand", "lead_times", "warning_examples"),
        tables("warning_folds"),
        of_logs("alarms", "trained_standard"),
    priority: 2
    params:
        job=step("warnings", *JUDGING, "seed", "timely_share"),
    script:
        STEP


rule events:
    """One page on which to filter the events, and to see each one's timeline."""
    input:
        tables("events", "warnings", "log_summary"),
        of_logs("tracks", "alarms"),
    output:
        f"{RESULTS}/events.html",
    params:
        job=step(
            "events",
            "language",
            also=[*wording("common", "drives", "report"), "report/templates/events.html"],
        ),
    script:
        STEP


rule drift_test:
    """Try the trained systems on synthetic, steady drifts."""
    input:
        SYSTEMS,
    output:
        tables("drift_test"),
    params:
        job=step("drift_test", "horizon", "vehicle_width", "line_offset", "standard"),
    script:
        STEP


rule standard:
    """A verdict on each approach to a line, by the regulation's latest margin."""
    input:
        standard_inputs,
    output:
        tables("standard", "standard_coverage"),
    params:
        job=step("standard", *JUDGING),
    script:
        STEP


rule forecast:
    """The error in forecasting the lateral offset one horizon ahead."""
    input:
        of_logs("frames", "tracks"),
        tables("split"),
    output:
        tables("forecast"),
    priority: 1
    params:
        job=step("forecast", "horizon", "seed"),
    script:
        STEP


ENGINE.belongs_to("warnings", rules.events.output)
