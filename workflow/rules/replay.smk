# New drives to replay, by a study of logs.

PREDICTION_STEM = RUN.prediction_file.with_suffix("").as_posix()


rule predict:
    """Replay the logs under `new`: their scores, their events, and the figures of those."""
    input:
        study=[] if RUN.uses_stored_study else [SYSTEMS, *MODEL_FILES, *LEARNT_FILES],
        answers=[] if RUN.uses_stored_study else answers_of(*SETTINGS.systems),
        new=new_files,
    output:
        scores=RUN.prediction_file.as_posix(),
        events=f"{PREDICTION_STEM}_events.csv",
        warnings=f"{PREDICTION_STEM}_warnings.csv",
        excursions=f"{PREDICTION_STEM}_excursions.csv",
    log:
        log_file("predict"),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory,
    params:
        job=step("predict.replay_logs", per_job=logs_to_replay, always=bool(SETTINGS.systems)),
    run:
        call(locals())
