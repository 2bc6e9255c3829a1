"""Between a Snakemake job and the library. Every script imports this first."""

import atexit
import errno
import gc
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

# The library beside the Snakefile, even if another copy is installed.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
# Snakemake limits the numerical libraries to the job's threads; this limits the typesetter.
os.environ.setdefault("RAYON_NUM_THREADS", "1")
# A short job is mostly imports, whose objects never become garbage. Not searching them, now and
# at exit, saves a quarter of its time.
gc.set_threshold(100_000)
atexit.register(gc.freeze)

import pandas as pd

from lane_departure.arrays import Tables
from lane_departure.errors import PROBLEM_FILE, InputError
from lane_departure.rows import Rows
from lane_departure.storage import StoredTables, read_table, write_table
from lane_departure.wording.catalogue import Words


class Job:
    """A job's files, and as `job["seed"]` the values that its rule passes."""

    def __init__(self, snakemake: Any) -> None:
        self._snakemake = snakemake
        self.wildcards = snakemake.wildcards
        self.inputs = [Path(path) for path in snakemake.input]
        self.outputs = [Path(path) for path in snakemake.output]
        self.tables = StoredTables(self.inputs)

    def __getitem__(self, key: str) -> Any:
        return self._snakemake.params.job[key]

    def input(self, name: str) -> Path:
        return Path(self._snakemake.input[name])

    def output(self, name: str) -> Path:
        return Path(self._snakemake.output[name])

    def read_all(self, name: str) -> list[pd.DataFrame]:
        return [read_table(Path(path)) for path in self._snakemake.input[name]]

    def rows(self) -> Rows:
        return Rows.from_tables(self.tables["rows"], self.tables["split"])

    def write(self, tables: Tables) -> None:
        """Writes each table to the outputs that bear its name."""
        for path in self.outputs:
            if path.stem in tables and path.suffix in (".csv", ".parquet"):
                write_table(tables[path.stem], path)


@contextmanager
def running(namespace: dict[str, Any]) -> Iterator[Job]:
    """Library warnings go to the job's log; a fault in the input ends the job with one sentence."""
    snakemake = namespace["snakemake"]
    log = Path(snakemake.log[0])
    logging.basicConfig(filename=log, filemode="w", encoding="utf-8", force=True)
    logging.captureWarnings(True)
    try:
        try:
            yield Job(snakemake)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            raise InputError("error.disk_full") from error
    except InputError as error:
        message = Words(snakemake.config.get("language", "en")).explain(error)
        print(message, file=sys.stderr)
        with suppress(OSError):  # The disk may be full.
            for path in (log, log.parent / PROBLEM_FILE):
                path.write_text(f"{message}\n", encoding="utf-8")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception:
        logging.exception("The job failed.")
        raise
