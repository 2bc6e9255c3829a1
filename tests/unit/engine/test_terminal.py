"""What the terminal makes of Snakemake's messages and of the jobs' logs."""

import logging
from pathlib import Path

from lane_departure.core.wording.words import Words
from lane_departure.engine.messages import NOTICE, write_messages
from lane_departure.engine.progress_bar import ProgressBar, Standing
from lane_departure.engine.terminal import Terminal


def tell(terminal, event, **fields):
    record = logging.makeLogRecord({"event": event, "levelno": logging.INFO, **fields})
    terminal.follow_jobs(record)
    terminal.filter(record)


def test_each_of_many_jobs_costs_a_look_at_its_own_log_and_is_heard_at_once(
    tmp_path, capsys, monkeypatch
):
    (tmp_path / "logs").mkdir()
    write_messages(tmp_path / "logs/earlier.log", NOTICE, ["From an earlier run."])
    terminal = Terminal(tmp_path, tmp_path, Words("en"), quiet=False)
    terminal.watch_logs()
    looked_at = []
    for name in ("stat", "read_text"):

        def noting(path, *arguments, original=getattr(Path, name), **options):  # noqa: B008
            looked_at.append(path.name)
            return original(path, *arguments, **options)

        monkeypatch.setattr(Path, name, noting)

    for job in range(1, 301):
        log = tmp_path / f"logs/batch_{job}.log"
        tell(terminal, "job_info", jobid=job, log=[str(log)])
        write_messages(log, NOTICE, [f"From job {job}."])
        looked_at.clear()
        tell(terminal, "job_finished", job_id=job)
        tell(terminal, "progress", done=job, total=300)
        assert set(looked_at) == {log.name}
        assert capsys.readouterr().err == f"From job {job}.\n"
    terminal.report_notices()
    assert capsys.readouterr().err == ""


def test_the_bar_has_the_time_left_and_names_only_the_jobs_that_fit_whole(capsys):
    bar = ProgressBar()
    jobs = [f"fit_model_{number} 28/40" for number in range(9)]
    bar.show(Standing(10, 40, 60.1, jobs, "{elapsed} {remaining}{postfix}"))
    shown = capsys.readouterr().err.split("\r")[-1]
    bar.erase()
    assert shown == ", ".join(["01:00 03:00", *jobs[:3]])
