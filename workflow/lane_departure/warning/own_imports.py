"""Imports the modules beside a user's algorithm from their source, and notes which they were.

Python normally runs a module's cached bytecode if the size and the date of its source are
unchanged. After an edit that keeps both, it would run the old code. So the user's modules are
always compiled anew. Their checksums tell a later run whether the algorithm must run again.
"""

import hashlib
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType


class FreshFinder:
    """An entry for `sys.meta_path` that loads the user's modules without cached bytecode."""

    def __init__(self, is_own: Callable[[str | None], bool]) -> None:
        """Start with no checksums. `is_own` says whether the file at a path is the user's."""
        self._is_own = is_own
        self.checksums: dict[Path, str] = {}
        """The SHA-256 of each source file that was imported, as it was when it was run."""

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
        if not self._is_own(spec.origin):
            return None
        spec.loader = _FreshLoader(name, spec.loader.path, self.checksums)
        return spec


class _FreshLoader(SourceFileLoader):
    """A loader that always compiles its module's source, and notes the source's checksum."""

    def __init__(self, name: str, path: str, checksums: dict[Path, str]) -> None:
        super().__init__(name, path)
        self._checksums = checksums

    def get_code(self, fullname: str | None) -> CodeType:
        source = Path(self.path).read_bytes()
        self._checksums[Path(self.path)] = hashlib.sha256(source).hexdigest()
        return compile(source, self.path, "exec")
