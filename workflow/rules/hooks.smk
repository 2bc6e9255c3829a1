# Before the first job, check the input and remove stale results. After a failure, say why.

from lane_departure.orchestration.preflight import preflight
from lane_departure.orchestration.stale import Step, remove_stale
from lane_departure.orchestration.start import announce, repeat_problem


onstart:
    planned = set(workflow.dag.needrun_jobs())
    with plain_errors(SETTINGS.language):
        preflight(RUN, {each.rule.name for each in planned})
        remove_stale(
            RUN,
            [
                Step(
                    [*each.output],
                    [*each.log],
                    [*each.input],
                    each.params.get("job"),
                    each in planned,
                )
                for each in workflow.dag.jobs
            ],
            can_make=lambda path: any(each.is_producer(path) for each in workflow.rules),
        )
        RUN.problem.unlink(missing_ok=True)


onsuccess:
    announce(RUN, sorted(path for each in workflow.dag.finished_jobs for path in each.output))


onerror:
    repeat_problem(RUN)
