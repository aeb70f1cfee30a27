"""Finds the learner's own scripts among the modules that a notebook has imported."""

import contextlib
import linecache
import sys
from pathlib import Path
from types import ModuleType


def own_scripts() -> dict[str, ModuleType]:
    """The modules and packages that were imported from the notebook's folder, by their paths."""
    scripts = {}
    with contextlib.suppress(OSError):  # a folder that cannot be listed offers no imports
        beside = {path.stem for path in Path.cwd().iterdir()} - {"pcakit"}
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] in beside:
                usual = Path.cwd().joinpath(*name.split("."))
                for path in [getattr(module, "__file__", None), *getattr(module, "__path__", ())]:
                    if path and Path(path).absolute() in _forms(usual):
                        linecache.checkcache(path)  # it may have been edited and reloaded
                        scripts[path] = module
    return scripts


def _forms(stem: Path) -> list[Path]:
    return [stem, stem.with_suffix(".py"), stem / "__init__.py"]
