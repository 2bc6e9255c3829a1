# From the models' scores on drive logs to warnings and forecasts.


rule warnings:
    """Timely warnings, lead times and false alarms, for each model and for time to crossing."""
    input:
        rules.frames.output,
        work("predictions.parquet"),
    output:
        tables("warnings", "warnings_by_vehicle", "warning_tradeoff"),
        tables("lead_times", "warning_examples"),
    priority: 1
    params:
        job=step("warnings", "seed", "horizon", "min_lead", "timely_share", "cleaning"),
    script:
        STEP


rule forecast:
    """The error in forecasting the lateral offset one horizon ahead."""
    input:
        rules.frames.output,
        tables("split"),
    output:
        tables("forecast"),
    priority: 1
    params:
        job=step("forecast", "horizon", "seed"),
    script:
        STEP
