"""A hash of the code that a job runs, so that editing the library reruns just what uses it."""

import ast
import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[1]


@cache
def code_hash(step: str, *sources: str) -> str:
    """Of a step such as `features.pca`, and of all that it imports.

    Each source is a further module, or a glob of data files within the library.
    """
    module, _, name = step.partition(".")
    body = ast.parse(_content(LIBRARY / "steps" / f"{module}.py")).body
    step_node = next(node for node in body if getattr(node, "name", "") == name)
    names = {name, *re.findall(r"\b_\w+", ast.unparse(step_node))}  # with the helpers that it calls
    step_code = ast.Module([node for node in body if getattr(node, "name", name) in names], [])
    files = {path for source in sources if "/" in source for path in LIBRARY.glob(source)}
    modules = [f"{LIBRARY.name}.{source}" for source in sources if "/" not in source]
    modules += _imports(step_code, f"{LIBRARY.name}.steps")
    waiting = [path for module in modules for path in _files(module)]
    while waiting:
        if (path := waiting.pop()) not in files:
            files.add(path)
            waiting += _imported_files(path)
    return hashlib.sha256(
        b"".join([ast.unparse(step_code).encode(), *sorted(map(_content, files))])
    ).hexdigest()[:16]


def with_neighbours(script: Path) -> list[Path]:
    """A user's file, and the modules in its folder that it imports, however indirectly."""
    found = [script]
    folder = script.parent
    for path in found:
        package = ".".join(path.parent.relative_to(folder).parts)
        with suppress(SyntaxError, ValueError, ImportError):  # Running it will say what is wrong.
            for module in _imports(ast.parse(path.read_bytes()), package):
                found += [p for p in _files_within(folder, module.split(".")) if p not in found]
    return found


@cache
def _content(path: Path) -> bytes:
    return path.read_bytes().replace(b"\r\n", b"\n")


@cache
def _files(module: str) -> list[Path]:
    """What importing this name runs, of the library: its packages, and the module if it is one."""
    parts = module.split(".")
    return _files_within(LIBRARY.parent, parts) if parts[0] == LIBRARY.name else []


def _files_within(folder: Path, parts: list[str]) -> list[Path]:
    places = [folder.joinpath(*parts[: count + 1]) for count in range(len(parts))]
    paths = [path for place in places for path in (place / "__init__.py", Path(f"{place}.py"))]
    return [path for path in paths if path.is_file()]


@cache
def _imported_files(path: Path) -> list[Path]:
    package = ".".join(path.parent.relative_to(LIBRARY.parent).parts)
    # Parsing is most of the time of planning, so the code below the last import is left out.
    text = _content(path)
    rest = re.search(rb"\n(?=def |class |@)", text[(last := max(text.rfind(b"import "), 0)) :])
    head = text[: last + rest.start()] if rest else text
    try:
        tree = ast.parse(head)
    except SyntaxError:  # The cut fell within a string, or after a decorator.
        tree = ast.parse(text)
    return [file for name in _imports(tree, package) for file in _files(name)]


def _imports(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        origin = resolve_name("." * node.level + (node.module or ""), package)
        yield from (f"{origin}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):  # No statement lies within, and most nodes do.
            yield from _imports(child, package)
