# Train the models, set their thresholds, score them and use the chosen one.


rule fit:
    """Tune, calibrate and fit one model, and score the validation and test rows."""
    input:
        ROWS,
    output:
        model=f"{RESULTS}/models/{{model}}.joblib",
        scores=work("{model}/scores.parquet"),
        summary=work("{model}/summary.parquet"),
        tuning=work("{model}/tuning.parquet"),
    log:
        log_of("fit_{model}"),
    wildcard_constraints:
        model="|".join(MODELS),
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=lambda wildcards: job("fit", "seed", grid=SETTINGS.grid(wildcards.model)),
    script:
        "../scripts/fit.py"


MODEL_FILES = expand(rules.fit.output.model, model=MODELS)
belongs_to("train", MODEL_FILES)


rule train:
    """Gather all models' predictions beside a baseline, and choose one on validation rows."""
    input:
        scores=expand(rules.fit.output.scores, model=MODELS),
        summaries=expand(rules.fit.output.summary, model=MODELS),
        tunings=expand(rules.fit.output.tuning, model=MODELS),
    output:
        work("predictions.parquet"),
        tables("predictions", "models", "tuning"),
    log:
        log_of("train"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("train"),
    script:
        "../scripts/train.py"


rule threshold:
    """Sweep the threshold and the cost ratio on validation rows."""
    input:
        work("predictions.parquet"),
    output:
        tables("thresholds", "threshold_sweep", "cost_sweep"),
    log:
        log_of("threshold"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("threshold", "threshold", "costs"),
    script:
        "../scripts/threshold.py"


rule evaluate:
    """Metrics with intervals, curves, calibration and paired comparisons."""
    input:
        work("rows.parquet"),
        work("predictions.parquet"),
        tables("thresholds"),
    output:
        tables("metrics", "confusion", "curves", "reliability", "comparisons"),
    log:
        log_of("evaluate"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("evaluate", "seed"),
    script:
        "../scripts/evaluate.py"


rule learning_curve:
    """Training and validation scores as the training rows grow."""
    input:
        ROWS,
        MODEL_FILES,
    output:
        tables("learning_curve"),
    log:
        log_of("learning_curve"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
    params:
        job=job("learning_curve", "seed"),
    script:
        "../scripts/learning_curve.py"
