"""Imports the modules of a user's algorithm from their source, and notes which they were.

Python normally runs a module's cached bytecode if the size and the date of its source are
unchanged. After an edit that keeps both, it would run the old code. So the user's modules are
always compiled anew.
"""

from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType


class FreshFinder:
    """An entry for `sys.meta_path` that loads the user's modules without cached bytecode."""

    def __init__(self, is_own: Callable[[Path], bool]) -> None:
        """Start with no files. `is_own` says whether the file at a path is the user's."""
        self._is_own = is_own
        self.files: set[Path] = set()
        """The source files that were imported."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Return how to load a module of the user's, or None to leave any other one to Python.

        Args:
            name: The module's full, dotted name.
            path: The folders of its package, or None for a module at the top level.
            target: The existing module, if it is being reloaded.
        """
        spec = PathFinder.find_spec(name, path, target)
        if spec is None or not isinstance(spec.loader, SourceFileLoader):
            return None
        if not self._is_own(Path(spec.loader.path)):
            return None
        spec.loader = _FreshLoader(name, spec.loader.path, self.files)
        return spec


class _FreshLoader(SourceFileLoader):
    """A loader that always compiles its module's source, and notes its file."""

    def __init__(self, name: str, path: str, files: set[Path]) -> None:
        super().__init__(name, path)
        self._files = files

    def get_code(self, fullname: str | None) -> CodeType:
        file = Path(self.path)
        self._files.add(file)
        return compile(file.read_bytes(), self.path, "exec")
