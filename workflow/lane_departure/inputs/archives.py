"""A zip file that holds one table."""

import shutil
import zipfile
from fnmatch import fnmatch
from pathlib import Path, PurePath, PurePosixPath

from lane_departure.core.errors import InputError
from lane_departure.inputs.limits import within_limits

# What operating systems, Excel and authors leave in a folder.
_CLUTTER = (".*", "~$*", "__macosx", "thumbs.db", "desktop.ini", "readme*", "license*", "*.md")
_WORKBOOK_PARTS = {"xl/workbook.xml", "content.xml"}


def is_clutter(path: PurePath) -> bool:
    return any(fnmatch(name.lower(), pattern) for name in path.parts for pattern in _CLUTTER)


def is_workbook(path: Path) -> bool:
    """Whether a zip file is xlsx or ods."""
    with zipfile.ZipFile(path) as archive:
        within_limits(path, bytes=sum(member.file_size for member in archive.infolist()))
        return not _WORKBOOK_PARTS.isdisjoint(archive.namelist())


def unpack(path: Path, folder: Path) -> Path:
    """The table, under the archive's name so that messages name the file that the user gave."""
    with zipfile.ZipFile(path) as archive:
        files = [member for member in archive.infolist() if not member.is_dir()]
        tables = [member for member in files if not is_clutter(PurePosixPath(member.filename))]
        if len(tables) != 1:
            names = [member.filename for member in tables or files]
            raise InputError("error.which_member", file=path.name, members=names)
        if tables[0].flag_bits & 1:
            raise InputError("error.password", file=path.name)
        with archive.open(tables[0]) as packed, (folder / path.name).open("wb") as plain:
            shutil.copyfileobj(packed, plain)
    return folder / path.name
