"""A hash of the code that a job runs, so that editing the library reruns just what uses it.

Snakemake's own hash covers only the text of a rule. This one covers the step's module, and every
module of the library that it imports, directly or not. It reads the files and imports none of them.
"""

import ast
import hashlib
import re
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[1]
_TOP_LEVEL_DEFINITION = re.compile(rb"\n(?=def |class |@)")


@cache
def code_hash(*sources: str) -> str:
    """Return a short hash of the `sources`, and of all that they import from the library.

    Each source is a module, such as `steps.features.pca`, or a pattern of files within the
    library, such as `report/templates/*`.
    """
    files: set[Path] = set()
    waiting: list[Path] = []
    for source in sources:
        if "/" in source:
            files.update(LIBRARY.glob(source))
        else:
            waiting += _library_files(f"{LIBRARY.name}.{source}")
    while waiting:
        path = waiting.pop()
        if path not in files:
            files.add(path)
            waiting += _files_imported_by(path)
    contents = sorted(_content(path) for path in files)
    return hashlib.sha256(b"".join(contents)).hexdigest()[:16]


def with_neighbours(script: Path) -> list[Path]:
    """Return a user's `script`, and the modules in its folder that it imports, directly or not."""
    folder = script.parent
    found = [script]
    for path in found:  # The list grows, so the imports of each new file are followed too.
        package = ".".join(path.parent.relative_to(folder).parts)
        try:
            for module in _imported_names(ast.parse(path.read_bytes()), package):
                found += [file for file in _files_of(module, folder) if file not in found]
        except (SyntaxError, ValueError, ImportError):
            continue  # Running the file will say what is wrong with it.
    return found


@cache
def _content(path: Path) -> bytes:
    """Return the file's bytes, with the same line ends on every system."""
    return path.read_bytes().replace(b"\r\n", b"\n")


@cache
def _library_files(name: str) -> list[Path]:
    """Return the files that importing this name runs, or none if it is not of the library."""
    is_ours = name.split(".")[0] == LIBRARY.name
    return _files_of(name, LIBRARY.parent) if is_ours else []


def _files_of(name: str, folder: Path) -> list[Path]:
    """Return the files in the folder that importing a dotted name runs.

    For `core.rows.Rows` they are `core/__init__.py` and `core/rows.py`.
    """
    files = []
    place = folder
    for part in name.split("."):
        place = place / part
        files += [path for path in (place / "__init__.py", Path(f"{place}.py")) if path.is_file()]
    return files


@cache
def _files_imported_by(path: Path) -> list[Path]:
    package = ".".join(path.parent.relative_to(LIBRARY.parent).parts)
    files = []
    for name in _imported_names(_parsed_to_last_import(_content(path)), package):
        files += _library_files(name)
    return files


def _parsed_to_last_import(text: bytes) -> ast.Module:
    """Return the syntax tree of a module, without the definitions below its last import.

    Parsing would otherwise take most of the time in which a run is planned.
    """
    last_import = max(text.rfind(b"import "), 0)
    next_definition = _TOP_LEVEL_DEFINITION.search(text, last_import)
    head = text[: next_definition.start()] if next_definition else text
    try:
        return ast.parse(head)
    except SyntaxError:  # The cut fell within a string, or after a decorator.
        return ast.parse(text)


def _imported_names(node: ast.AST, package: str) -> Iterator[str]:
    """Yield the full name of all that the code imports. Relative imports start from `package`."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        origin = resolve_name("." * node.level + (node.module or ""), package)
        yield from (f"{origin}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return  # These imports never run.
    for child in ast.iter_child_nodes(node):
        # An expression holds no import, and most nodes lie within one.
        if not isinstance(child, ast.expr):
            yield from _imported_names(child, package)
