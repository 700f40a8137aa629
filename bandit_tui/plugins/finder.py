"""The standard module finder, taught the two kinds of import on which it fails."""

from modulefinder import Module, ModuleFinder
from pathlib import Path
from typing import Any

SCRIPT = "__main__"
PACKAGE = "", "", 5
"""How the finder describes a folder."""


class Finder(ModuleFinder):
    def find_module(self, name: str, path: Any, parent: Module | None = None) -> Any:
        """A folder without `__init__.py` is a package too."""
        folder = Path((path or self.path)[0], name)
        if folder.is_dir() and not folder.with_name(f"{name}.py").exists():
            return None, str(folder), PACKAGE
        return super().find_module(name, path, parent)

    def load_package(self, fqname: str, pathname: str) -> Module:
        if Path(pathname, "__init__.py").exists():
            return super().load_package(fqname, pathname)
        vars(package := self.add_module(fqname))["__path__"] = [pathname]
        return package

    def determine_parent(self, caller: Module | None, level: int = -1) -> Module | None:
        """A relative import outside any package is of a file beside the script."""
        try:
            return super().determine_parent(caller, level)
        except ImportError:
            return self.modules[SCRIPT]

    def import_hook(
        self, name: str, caller: Module | None = None, fromlist: Any = None, level: int = -1
    ) -> Module | None:
        if name == SCRIPT and fromlist:
            name, fromlist = fromlist[0], None
        return super().import_hook(name, caller, fromlist, level)
