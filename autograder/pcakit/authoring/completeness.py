"""Finds what an assignment lacks, and what in it names no exercise."""

import difflib
from collections.abc import Iterator
from pathlib import Path

from pcakit.authoring.lessons import dropped_notes, lesson_cells
from pcakit.authoring.shipping import imports_of, public_graders
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.run import ExerciseRun
from pcakit.grading.suite import GraderTest
from pcakit.learner.hints import STEPS, load_hints
from pcakit.model.course import Course
from pcakit.model.importing import load_file
from pcakit.model.mistakes import Mistake


def missing_files(course: Course, assignment: str) -> Iterator[str]:
    parts = {"solution": course.solution(assignment), "lesson": course.lesson(assignment)}
    for part, path in parts.items():
        if not path.is_file():
            yield f"it has no {part}: write {path.relative_to(course.root)}"


class Inventory:
    """`problems` fail a verification, and `remarks` do not."""

    def __init__(self, graders: AssignmentGraders) -> None:
        self.graders, self.course, self.assignment = graders, graders.course, graders.assignment
        self.exercises = graders.settings.exercises
        self.cells = lesson_cells(self.course, self.assignment)
        self.hints = load_hints(self.course, self.assignment)
        self.skipped: list[GraderTest] = []  # only running a test shows that
        for name in self.exercises:
            run = ExerciseRun(graders.suite, graders.solution(name), "0")
            for test in run.tests:
                run.run(test)
            self.skipped += [test for test in run.tests if all(r.test != test for r in run.runs)]

    def problems(self) -> Iterator[str]:
        course, assignment = self.course, self.assignment
        folders = {"public": course.public(assignment), "hidden": course.hidden(assignment)}
        for kind, folder in folders.items():
            for name, tests in self.graders.suite.tests.items():
                counted = (test for test in tests if test not in self.skipped)
                if not any(test.hidden == (kind == "hidden") for test in counted):
                    yield f"{name} has no {kind} test: add one in {self._short(folder)}"
            for path in sorted(folder.parent.glob("test_*.py")):
                yield f"{kind}/{path.name} never runs outside an assignment's folder"
        for user, name in self._names_in_use():
            if name not in self.exercises and not hasattr(self.graders.reference, name):
                likely = difflib.get_close_matches(name, self.exercises, n=1)
                advice = f"did you mean {likely[0]}?" if likely else "add it, or remove this"
                yield f"{user} is for {name}, which is not an exercise: {advice}"
        for name, steps in self.hints.items():
            if name in self.exercises and not (isinstance(steps, list) and len(steps) == STEPS):
                yield f"hints.toml: {name} must have a list of {STEPS} hints"
        for cell in self.cells:
            for path in cell.pictures.values():
                if not path.is_file():
                    yield f"the lesson's picture {self._short(path)} is missing"
        yield from self._private_imports()

    def remarks(self) -> Iterator[str]:
        yield from dropped_notes(self.course, self.assignment)
        for test in self.skipped:
            yield f"{test.item.nodeid} is skipped, so it is left out of the marks"
        if names := [name for name in self.exercises if name not in self.hints]:
            yield f"hints.toml has no hints for {', '.join(names)}"
        if names := [name for name in self.exercises if not self.graders.recorded[name].examples]:
            yield f"examples.py has none for {', '.join(names)}, so feedback can say little"
        has_question = any(cell.role == "written" for cell in self.cells)
        if self.graders.settings.written_points and not has_question:
            yield 'there are written_points, but the lesson has no cell tagged "written"'

    def _names_in_use(self) -> Iterator[tuple[str, str]]:
        """Each grader, hint, example and mistake, with the exercise that it says it is for."""
        yield from self.graders.suite.unlisted.items()
        yield from (("a hint", name) for name in self.hints)
        hidden = self.course.hidden(self.assignment)
        for path in [*hidden.glob("examples.py"), *sorted(hidden.glob("mistakes*.py"))]:
            written = vars(load_file(self.course, path))
            if path.name == "examples.py":
                yield from (("an example", name) for name in written.get("EXAMPLES", {}))
            for value in written.values():
                if isinstance(found := getattr(value, "__dict__", {}).get("mistake"), Mistake):
                    yield f"the mistake {found.id}", found.exercise

    def _private_imports(self) -> Iterator[str]:
        for path in public_graders(self.course, [self.assignment], ""):
            for module in imports_of(self.course.root / path, "") if path.suffix == ".py" else ():
                if f"{module}.".startswith(("hidden.", "solutions.", "pcakit.authoring.")):
                    yield f"{path} imports {module}, which students do not have"

    def _short(self, path: Path) -> Path:
        return path.relative_to(self.course.root) if path.is_relative_to(self.course.root) else path
