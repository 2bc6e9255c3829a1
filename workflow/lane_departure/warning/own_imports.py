"""Imports the modules beside a user's algorithm from their source, and notes which they were."""

import hashlib
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType


class FreshFinder:
    """An entry for `sys.meta_path`.

    Python trusts cached bytecode by the size and the date of the source. It would run the old code
    after an edit that keeps both.
    """

    def __init__(self, is_own: Callable[[str | None], bool]) -> None:
        self._is_own = is_own
        self.checksums: dict[Path, str] = {}
        """Of each source file, as it was when it was run."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if not (spec and isinstance(spec.loader, SourceFileLoader) and self._is_own(spec.origin)):
            return None
        spec.loader = _FreshLoader(name, spec.loader.path, self.checksums)
        return spec


class _FreshLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, checksums: dict[Path, str]) -> None:
        super().__init__(name, path)
        self._checksums = checksums

    def get_code(self, fullname: str | None) -> CodeType:
        source = Path(self.path).read_bytes()
        self._checksums[Path(self.path)] = hashlib.sha256(source).hexdigest()
        return compile(source, self.path, "exec")
