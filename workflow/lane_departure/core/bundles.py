"""Several tables in one file, as the jobs on a part of the fleet hand them to the next step.

Snakemake spends milliseconds on each output of a job, and a fleet has hundreds of such jobs. So
each writes one *bundle*: a zip archive with a member in Arrow's own format for each table.
"""

import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa

_WRITING = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
_READING = pa.ipc.IpcReadOptions(use_threads=False)


def write_bundle(tables: Mapping[str, pd.DataFrame], path: Path) -> None:
    """Write the `tables` to `path` by their names, without their indexes."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, frame in tables.items():
            table = pa.Table.from_pandas(frame, preserve_index=False, nthreads=1)
            table = table.replace_schema_metadata().combine_chunks()
            content = pa.BufferOutputStream()
            with pa.ipc.new_stream(content, table.schema, options=_WRITING) as writer:
                writer.write_table(table)
            # A `ZipInfo` has a fixed date, so the same tables give the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content.getvalue().to_pybytes())


class Bundles:
    """The same tables in several bundles. A table is read whenever it is asked for."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths = list(paths)

    def __getitem__(self, name: str) -> pd.DataFrame:
        """Return the rows that all the bundles have in the table `name`, as one table."""
        return self.joined(name)

    def __contains__(self, name: str) -> bool:
        """Return whether any of the bundles has a table of that `name`."""
        for path in self._paths:
            with zipfile.ZipFile(path) as archive:
                if name in archive.namelist():
                    return True
        return False

    def joined(self, name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """Return the table `name` of all the bundles as one, perhaps with only some `columns`."""
        parts = []
        for path in self._paths:
            with zipfile.ZipFile(path) as archive:
                if name in archive.namelist():
                    part = pa.ipc.open_stream(archive.read(name), options=_READING).read_all()
                    parts.append(part.select(columns) if columns else part)
        if not parts:
            return pd.DataFrame(columns=list(columns or []))
        # An empty table may lack its types, and would then change those of the others.
        filled = [part for part in parts if part.num_rows] or parts[:1]
        table = pa.concat_tables(filled, promote_options="permissive")
        frame: pd.DataFrame = table.to_pandas(use_threads=False, split_blocks=True)
        return frame

    def each(self) -> list["Bundles"]:
        """Return each bundle on its own, for a table that is too large to be joined."""
        return [Bundles([path]) for path in self._paths]
