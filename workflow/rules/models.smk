# Train the models, set their thresholds and score them.


rule fit:
    """Tune, calibrate and fit one model, and score the validation and test rows."""
    input:
        ROWS,
        of_logs("tracks", "vehicle_split"),
    output:
        model=f"{RESULTS}/models/{{model}}.joblib",
        scores=work("{model}/scores.parquet"),
        others=work("{model}/other_scores.parquet"),
        summary=work("{model}/summary.parquet"),
        tuning=work("{model}/tuning.parquet"),
    wildcard_constraints:
        model="|".join(MODELS),
    priority: 2
    params:
        job=step("fit", "seed", more=model_to_fit),
    script:
        STEP


MODEL_FILES = expand(rules.fit.output.model, model=MODELS)
ENGINE.belongs_to("train", MODEL_FILES)


rule train:
    """Gather all models' predictions beside a baseline, and choose one on validation rows."""
    input:
        scores=expand(rules.fit.output.scores, model=MODELS),
        summaries=expand(rules.fit.output.summary, model=MODELS),
        tunings=expand(rules.fit.output.tuning, model=MODELS),
    output:
        work("predictions.parquet"),
        tables("predictions", "models", "tuning"),
    priority: 2
    params:
        job=step("train"),
    script:
        STEP


rule threshold:
    """Sweep the threshold and the cost ratio on validation rows."""
    input:
        work("predictions.parquet"),
    output:
        tables("thresholds", "threshold_sweep", "cost_sweep"),
    priority: 1
    params:
        job=step("threshold", "threshold", "costs"),
    script:
        STEP


rule evaluate:
    """Metrics with intervals, curves, calibration and paired comparisons."""
    input:
        work("rows.parquet"),
        work("predictions.parquet"),
        tables("thresholds"),
    output:
        tables("metrics", "confusion", "curves", "reliability", "comparisons"),
    priority: 1
    params:
        job=step("evaluate", "seed"),
    script:
        STEP


rule learning_curve:
    """Training and validation scores as the training rows grow."""
    input:
        ROWS,
        MODEL_FILES,
    output:
        tables("learning_curve"),
    priority: 1
    params:
        job=step("learning_curve", "seed"),
    script:
        STEP
