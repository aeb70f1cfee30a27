"""Grades the one submission in Gradescope's layout."""

import contextlib
import json
import re
import sys
from pathlib import Path
from typing import Any

from pcakit.adapters.gradescope.packing import SETTINGS
from pcakit.classroom.entries import open_entries
from pcakit.classroom.handin import Handin
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.submission import SubmissionGrader
from pcakit.model.course import load_course
from pcakit.model.files import write_whole
from pcakit.model.results import ExerciseResult, SubmissionResult
from pcakit.model.text import printable
from pcakit.render.terminal import render_exercises
from pcakit.sandboxes.confinement import unavailable
from pcakit.sandboxes.launching import open_sandbox

# Where Linux counts the processes that it killed for lack of memory, in each version of cgroups.
_MEMORY_EVENTS = ("/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control")


def main(home: Path) -> None:
    course = load_course(home / "source")
    limits, kills = course.config.limits, _memory_kills()
    settings = json.loads((course.root / SETTINGS).read_bytes())
    with open_entries(home / "submission", limits) as entries:
        handin = Handin("student", entries={entry.name: entry for entry in entries})
        files = handin.read(limits)
    user = "nobody" if unavailable() else None
    sandbox = open_sandbox(course, confined=True, user=user, assignment=settings["assignment"])
    with contextlib.closing(sandbox):

        def grade(*, hidden: bool) -> SubmissionResult:
            graders = AssignmentGraders(course, settings["assignment"], hidden=hidden)
            grader = SubmissionGrader(graders, sandbox, seed=settings["seed"])
            return handin.with_refusals(grader.grade(handin.student, files))

        # What students see at once comes from a run without the hidden checks, so it leaks none.
        public, full = grade(hidden=False), grade(hidden=True)
    if _memory_kills() > kills:  # the answer was stopped short of the course's own limit
        results = _no_score("the container ran out of memory; choose a larger one, and run again")
    elif full.score is None:
        results = _no_score(full.reason)
    else:
        results = _marks(public, full)
    results |= {"output_format": "text", "extra_data": {"confinement": full.confinement}}
    print(results["output"])  # staff see this even where Gradescope shows no results
    write_whole(home / "results" / "results.json", json.dumps(results).encode())


def _memory_kills() -> int:
    counts = "".join(path.read_text() for path in map(Path, _MEMORY_EVENTS) if path.exists())
    return sum(map(int, re.findall(r"^oom_kill (\d+)", counts, re.MULTILINE)))


def _no_score(reason: str) -> dict[str, Any]:
    """Gradescope takes any results with a score or tests as a mark, and others as a failed run."""
    advice = "This is not a zero. Hand in again, or ask your instructor."
    return {"output": printable(f"Not graded: {reason}\n{advice}")}


def _marks(public: SubmissionResult, full: SubmissionResult) -> dict[str, Any]:
    tests = [
        _test(name, "public checks", exercise, "visible") | {"score": 0, "max_score": 0}
        for name, exercise in public.exercises.items()
    ] + [_test(name, "mark", e, "after_published") for name, e in full.exercises.items()]
    if full.doubts:
        doubts = {"output": printable("\n".join(full.doubts)), "visibility": "hidden"}
        tests.append(
            {"name": "Needs a look", "status": "failed", "score": 0, "max_score": 0} | doubts
        )
    # From the public run only: the other's choice of file would give away hidden results.
    lines = ["Marks appear when your instructor publishes them.", public.reason, *public.notes]
    if public.files:
        lines.insert(0, f"Graded {', '.join(public.files)}.")
    return {
        "output": printable("\n".join(filter(None, lines))),
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    }


def _test(name: str, part: str, exercise: ExerciseResult, visibility: str) -> dict[str, Any]:
    return {
        "name": f"{name}{'' if exercise.max_score else ' (optional)'}: {part}",
        "status": "passed" if exercise.status == "passed" else "failed",
        "output": render_exercises({name: exercise}),
        "output_format": "text",
        "visibility": visibility,
        "score": exercise.score,
        "max_score": exercise.max_score,
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
