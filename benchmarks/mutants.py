"""Has cosmic-ray mutate each solution, and lists the mutants that the hidden graders let pass."""

import contextlib
import itertools
from collections.abc import Iterator
from pathlib import Path

from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.submission import SubmissionGrader
from pcakit.model.course import load_course
from pcakit.sandboxes.launching import open_sandbox


def mutants(source: str) -> Iterator[str]:
    for operator in map(get_operator, operator_names()):
        if not operator.arguments():  # the others must be told which variables to tamper with
            found = (mutate_code(source, operator(), n) for n in itertools.count())
            yield from itertools.takewhile(bool, found)


def main() -> None:
    course = load_course(Path(__file__).parent.parent)
    with contextlib.closing(open_sandbox(course, confined=True)) as sandbox:
        for assignment in course.config.assignments:
            grader = SubmissionGrader(AssignmentGraders(course, assignment, hidden=True), sandbox)
            source, caught, total = course.solution(assignment).read_text(), 0, 0
            for mutant in mutants(source):
                [(before, after), *_] = [
                    pair
                    for pair in zip(source.splitlines(), mutant.splitlines(), strict=False)
                    if pair[0] != pair[1]
                ]
                if before.lstrip().startswith("def ") and "|" in before:
                    continue  # the `|` of a type annotation, which is never evaluated
                total += 1
                exercises = grader.grade("mutant", {"a.py": mutant.encode()}).exercises.values()
                if any(check.hidden and not check.passed for e in exercises for check in e.checks):
                    caught += 1
                else:
                    print(f"  survived: {after.strip()}")
            print(f"{assignment}: {caught} of {total} mutants caught")


if __name__ == "__main__":
    main()
