# Use the recommended system on new logs. Included only when `new` is set.


rule predict:
    """Replay the logs under `new`: their scores, their events, and the figures of those."""
    input:
        tables("warnings"),
        systems=SYSTEMS,
        new=lambda wildcards: RUN.new_files,
    output:
        RUN.prediction.as_posix(),
        [
            f"{RUN.prediction.with_suffix('').as_posix()}_{name}.csv"
            for name in ("events", "warnings", "excursions")
        ],
    params:
        job=step("replay", more=logs_to_replay),
    script:
        STEP
