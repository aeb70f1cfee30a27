"""Grades the one submission in Gradescope's layout."""

import contextlib
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from pcakit.adapters.gradescope.packing import SETTINGS
from pcakit.classroom.entries import open_entries
from pcakit.classroom.handin import Handin
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.submission import SubmissionGrader
from pcakit.model.course import load_course
from pcakit.model.results import SubmissionResult
from pcakit.model.text import printable
from pcakit.render.terminal import render_exercises
from pcakit.sandboxes.confinement import unavailable
from pcakit.sandboxes.launching import open_sandbox

_MEMORY_MB = 256  # with the grader and the libraries, this fits the smallest container's 768


def main(home: Path) -> None:
    course = load_course(home / "source")
    limits = replace(
        course.config.limits, memory_mb=min(course.config.limits.memory_mb, _MEMORY_MB)
    )
    course = replace(course, config=replace(course.config, limits=limits))
    settings = json.loads((course.root / SETTINGS).read_bytes())
    with open_entries(home / "submission", limits) as entries:
        handin = Handin(_student(home), entries={entry.name: entry for entry in entries})
        files = handin.read(limits)
    user = "nobody" if unavailable() else None
    with contextlib.closing(open_sandbox(course, confined=True, user=user)) as sandbox:

        def grade(*, hidden: bool) -> SubmissionResult:
            kit = AssignmentGraders(course, settings["assignment"], hidden=hidden)
            grader = SubmissionGrader(kit, sandbox, seed=settings["secret"])
            return handin.with_refusals(grader.grade(handin.student, files))

        # A run of its own for what is shown at once, so that it can tell nothing of the rest.
        results = _results(grade(hidden=False), grade(hidden=True))
    draft = home / "results" / "draft.json"
    draft.write_text(json.dumps(results))
    draft.replace(home / "results" / "results.json")


def _student(home: Path) -> str:
    """Who handed it in, so that their hidden data is the same on each try."""
    try:
        users = json.loads((home / "submission_metadata.json").read_bytes())["users"]
        return ",".join(sorted(str(user.get("id") or user.get("email")) for user in users))
    except (OSError, ValueError, KeyError):
        return "student"


def _results(public: SubmissionResult, full: SubmissionResult) -> dict[str, Any]:
    common = {
        "output_format": "text",
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"confinement": full.confinement},
    }
    if full.status != "graded":
        # Gradescope has no way to say "no score", so the text does.
        advice = "This is not your mark. Hand in again, or ask your instructor."
        return common | {"score": 0, "output": printable(f"Not graded: {full.reason}\n{advice}")}
    tests = [
        {
            "name": f"{name}: {'public checks' if result is public else 'mark'}",
            "status": "passed" if exercise.status == "passed" else "failed",
            "output": render_exercises({name: exercise}),
            "output_format": "text",
            "visibility": "visible" if result is public else "after_published",
            "score": 0 if result is public else exercise.score,
            "max_score": 0 if result is public else exercise.max_score,
        }
        for result in (public, full)
        for name, exercise in result.exercises.items()
    ]
    lines = [f"Graded {full.file}. Marks appear when your instructor publishes them.", *full.notes]
    return common | {"output": printable("\n".join(lines)), "tests": tests}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
