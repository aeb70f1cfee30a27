"""Proves an assignment's graders sound: right answers pass, and wrong ones fail by name."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal

from pcakit.authoring.building import stale_files
from pcakit.authoring.completeness import Inventory, missing_files
from pcakit.authoring.lessons import script_text
from pcakit.authoring.non_answers import weak_tests
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.live import live_grader
from pcakit.grading.run import ExerciseRun
from pcakit.grading.submission import SubmissionGrader
from pcakit.model.course import Course
from pcakit.model.errors import UsageError
from pcakit.model.mistakes import Mistake, load_mistakes
from pcakit.model.results import ExerciseResult
from pcakit.sandboxes.confinement import unavailable
from pcakit.sandboxes.launching import open_sandbox

Line = tuple[Literal["problem", "remark", "sound"], str]


def verify(course: Course, assignment: str, seeds: range) -> Iterator[Line]:
    """Each problem and remark as it is found, and then a summary if there was no problem."""
    is_sound = True
    try:
        for line in _lines(course, assignment, seeds):
            is_sound &= line[0] != "problem"
            if is_sound or line[0] != "sound":
                yield line
    except UsageError as error:  # the other assignments can still be verified
        yield "problem", str(error)


def _lines(course: Course, assignment: str, seeds: range) -> Iterator[Line]:
    if missing := list(missing_files(course, assignment)):
        yield from (("problem", text) for text in missing)
        return
    for path in stale_files(course, assignment):
        yield "problem", f"{path.relative_to(course.root)} is out of date: run pcakit build"
    proof = Proof(course, assignment)
    inventory = Inventory(proof.graders)
    yield from (("problem", text) for text in inventory.problems())
    yield from (("problem", text) for text in proof.problems(seeds))
    yield from (("remark", text) for text in inventory.remarks())
    ways = sum(len(mistake.variants) for mistake in proof.mistakes)
    summary = (
        f"stubs score 0; right answers that pass: {len(proof.right_answers)}; "
        f"mistakes named: {len(proof.mistakes)} (ways of writing them: {ways}); seeds: {len(seeds)}"
    )
    yield "sound", summary


class Proof:
    """Each method yields the problems that it finds."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self.graders = AssignmentGraders(course, assignment, hidden=True)
        self.mistakes = load_mistakes(course, assignment)
        others = sorted((course.hidden(assignment) / "right_answers").glob("*.py"))
        self.right_answers = [course.solution(assignment), *others]

    def problems(self, seeds: range) -> Iterator[str]:
        sandbox = open_sandbox(self.course, confined=not unavailable())
        with contextlib.closing(sandbox):
            grader = SubmissionGrader(self.graders, sandbox)
            yield from self._stubs(grader)
            for seed in seeds:
                yield from self._right_answers(grader, str(seed))
                yield from self._non_answers(str(seed))
                for mistake in self.mistakes:
                    # No seed changes how a mistake is named, so later ones only see that it fails.
                    in_full = seed == seeds[0] or mistake.convention
                    yield from self._mistake(mistake, str(seed), in_full=in_full)

    def _stubs(self, grader: SubmissionGrader) -> Iterator[str]:
        stubs = script_text(self.course, self.assignment).encode()
        result = grader.grade("stubs", {"stubs.py": stubs})
        if result.score != 0:
            yield f"the untouched stubs score {result.score}, not 0"

    def _right_answers(self, grader: SubmissionGrader, seed: str) -> Iterator[str]:
        for path in self.right_answers:
            grader.seed = seed
            result = grader.grade(seed, {path.name: path.read_bytes()})
            if not result.exercises:
                yield f"{path.name} was not graded: {result.reason}"
            for name, exercise in result.exercises.items():
                # Only the solution has to answer every exercise.
                left_out = exercise.status == "not_attempted" and path != self.right_answers[0]
                if exercise.status != "passed" and not left_out:
                    detail = self._grader_error(name, seed) or self._why(exercise, path)
                    yield f"{name} in {path.name} is right, but loses marks (seed {seed}): {detail}"

    def _why(self, exercise: ExerciseResult, path: Path) -> str:
        """Why a right answer failed, given that the graders themselves do not raise."""
        seen = next((check.evidence for check in exercise.checks if check.evidence), None)
        why = f"{exercise.message} It gave {seen.got}" if seen else exercise.message
        if path != self.right_answers[0]:
            return why
        return (
            f"{why}\n  It passes in the grader's own process. An answer runs apart, and can open "
            "only data/ and its own files. To hand it a hidden file, write that in a driver: "
            "see docs/authoring.md."
        )

    def _grader_error(self, name: str, seed: str) -> str | None:
        """The details that feedback withholds, when the solution itself fails a test."""
        run = ExerciseRun(self.graders.suite, self.graders.solution(name), seed)
        failures = ((test, error) for test in run.tests if (error := run.run(test)))
        return next((f"{test.item.nodeid} raised {error!r}" for test, error in failures), None)

    def _non_answers(self, seed: str) -> Iterator[str]:
        for name in self.graders.settings.exercises:
            for kind, titles in weak_tests(self.graders, name, seed):
                yield f"{name} earns marks for returning {kind} (seed {seed}): {titles}"

    def _mistake(self, mistake: Mistake, seed: str, *, in_full: bool) -> Iterator[str]:
        name = mistake.exercise
        for number, variant in enumerate(mistake.variants, 1):
            if not in_full and self._fails_a_hidden_test(name, variant, seed):
                continue
            result = live_grader(self.graders, {name: variant}, seed).result(name)
            label = f"{name}: {mistake.id} (way {number}, seed {seed})"
            failed = [check for check in result.checks if not check.passed]
            if not failed:
                yield f"{label} loses no marks. {result.message}".strip()
            elif result.mistake != mistake.id:
                yield f"{label} is named {result.mistake or 'nothing'}"
            elif all(check.hidden for check in failed):
                yield f"{label} passes the public graders, so a learner is never told of it"
            elif mistake.convention and result.credit <= 0.5:
                yield f"{label} is a convention, but does not keep most of its marks"

    def _fails_a_hidden_test(self, name: str, answer: Callable[..., Any], seed: str) -> bool:
        run = ExerciseRun(self.graders.suite, self.graders.trusted(name, answer), seed)
        errors = (run.run(test) for test in run.tests if test.hidden)
        return isinstance(next(filter(None, errors), None), AssertionError)
