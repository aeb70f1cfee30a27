"""Packs the course into the wheel, as `pcakit/packaged_course`."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # The checkout itself is the course.
        root = Path(self.root)
        layout = runpy.run_path(str(root / "autograder/pcakit/model/layout.py"))
        for path in [*layout["course_files"](root), layout["FIRST_ORIGINALS"]]:
            build_data["force_include"][str(root / path)] = f"pcakit/packaged_course/{path}"
