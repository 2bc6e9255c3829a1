# New rows to score, by a study of a table.

if not RUN.uses_stored_study:

    rule check_new:
        """Stop before any training if the rows of `new` cannot be scored."""
        input:
            rows=ROWS,
            new=new_files,
        output:
            checked=work(f"checked/{RUN.prediction_file.stem}/new_rows"),
        log:
            log_file("check_new"),
        priority: 3
        conda:
            ENVIRONMENT
        resources:
            mem_mb=memory,
        params:
            job=step(
                "predict.check_new",
                settings=["read", "missing", "same_units"],
                per_job=new_checksums,
            ),
        run:
            call(locals())


rule predict:
    """Score the rows of `new` with the chosen model and its threshold."""
    input:
        study=[] if RUN.uses_stored_study else [*MODEL_FILES, CHOICE],
        checked=[] if RUN.uses_stored_study else rules.check_new.output,
        new=new_files,
    output:
        scores=RUN.prediction_file.as_posix(),
    log:
        log_file("predict"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step(
            "predict.predict", settings=["read", "missing", "same_units"], per_job=rows_to_score
        ),
    run:
        call(locals())
