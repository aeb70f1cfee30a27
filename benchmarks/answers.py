"""Grades a file of labelled answers, and reports where the graders and the labels disagree.

    python benchmarks/answers.py ANSWERS.toml [--secrets 3] [--only PATTERN] [--each]

The file has a table `base.ASSIGNMENT`, with right source for each exercise, and a list `answer`.
An answer has an `id`, an `assignment`, an `exercise`, its `source`, whether it is `right`, and
optionally a few words `about` it. It is graded in its exercise's place in the base.
"""

import argparse
import contextlib
import functools
import re
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.submission import SubmissionGrader
from pcakit.model.course import load_course
from pcakit.model.results import ExerciseResult
from pcakit.sandboxes.launching import open_sandbox

ROOT = Path(__file__).resolve().parent.parent


def share(result: ExerciseResult) -> float:
    return round((result.score or 0) / result.max_score, 3)


def disagreements(
    right: bool, checked: ExerciseResult, graded: list[ExerciseResult]
) -> Iterator[str]:
    """`graded` has a result for each secret."""
    shares = set(map(share, graded))
    if right and shares != {1}:
        yield "is right, but loses marks"
    if not right and 1 in shares:
        yield "is wrong, but gets full marks"
    if checked.status == "passed" and shares != {1}:
        yield "passes check, but not grade"
    if len(shares) > 1:
        yield "gets a mark that hangs on the secret"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--secrets", type=int, default=1, help="how many to grade under")
    parser.add_argument("--only", default="", help="a pattern for ids, assignments or exercises")
    parser.add_argument("--each", action="store_true", help="list every answer's mark")
    options = parser.parse_args()
    labelled = tomllib.loads(options.file.read_text(encoding="utf-8"))
    answers = [
        answer
        for answer in labelled["answer"]
        if re.search(options.only, "{id} {assignment} {exercise}".format(**answer))
    ]
    course = load_course(ROOT)
    graders = functools.cache(functools.partial(AssignmentGraders, course))
    found: Counter[str] = Counter()
    with contextlib.closing(open_sandbox(course, confined=True)) as sandbox:

        def mark(answer: dict[str, Any], **secret: str) -> ExerciseResult:
            assignment, name = answer["assignment"], answer["exercise"]
            source = "\n".join((labelled["base"][assignment] | {name: answer["source"]}).values())
            grader = SubmissionGrader(graders(assignment, hidden=bool(secret)), sandbox, **secret)
            result = grader.grade(answer["id"], {"answers.py": source.encode()}, only=[name])
            if name not in result.exercises:
                sys.exit(f"{answer['id']} was not graded: {result.reason}")
            return result.exercises[name]

        for answer in answers:
            graded = [mark(answer, seed=str(seed)) for seed in range(options.secrets)]
            faults = list(disagreements(answer["right"], mark(answer), graded))
            found.update(faults)
            if faults or options.each:
                marks = "/".join(f"{s:.0%}" for s in sorted(set(map(share, graded))))
                about = f"{answer['id']} {answer['exercise']} ({answer.get('about', '')})"
                print(about, marks, graded[0].mistake or "", "; ".join(faults), flush=True)
    print(f"{len(answers)} answers, {sum(answer['right'] for answer in answers)} of them right")
    for fault, count in found.items():
        print(f"{count} × {fault}")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
