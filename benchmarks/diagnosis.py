"""How often a wrong answer is shown its faulty line: python benchmarks/diagnosis.py ANSWERS.toml

The file has right answers as `[base.ASSIGNMENT]`, a source for each exercise. Each `[[answer]]`
has an `id`, an `assignment`, an `exercise`, the `source` that replaces the base's, and `right`.
A wrong one also has `line`, the text of its faulty line, and `about`.
"""

import argparse
import contextlib
import tomllib
from collections import Counter
from pathlib import Path

from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.submission import SubmissionGrader
from pcakit.model.course import load_course
from pcakit.model.results import ExerciseResult
from pcakit.render.terminal import render_exercises
from pcakit.sandboxes.launching import open_sandbox

SHARES = {
    "line": "one of the first three findings quotes the faulty line",
    "other": "they quote only other lines",
    "helped": "a name, or the faulty line",
    "bare": "an error in Python's words alone",
    "passed": "passed, so there was nothing to explain",
}


def judge(result: ExerciseResult, faulty_line: str) -> set[str]:
    quoted = {finding.source_line.strip() for finding in result.findings[:3]} - {""}
    has_line = faulty_line.strip() in quoted
    holds = {
        "line": has_line,
        "other": quoted and not has_line,
        "helped": has_line or any(finding.mistake for finding in result.findings),
        "bare": result.message.startswith("Your code raised"),
        "passed": result.status == "passed",
    }
    return {share for share in SHARES if holds[share]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=Path)
    parser.add_argument("ids", nargs="*", help="only these answers")
    parser.add_argument("--show", choices=["misses", "all"], help="print their feedback")
    options = parser.parse_args()
    cases = tomllib.loads(options.answers.read_text(encoding="utf-8"))
    wrong = [a for a in cases["answer"] if not a["right"] and a["id"] in (options.ids or [a["id"]])]
    course, counts = load_course(Path(__file__).resolve().parents[1]), Counter[str]()
    with contextlib.closing(open_sandbox(course, confined=True)) as sandbox:
        graders = {
            name: SubmissionGrader(AssignmentGraders(course, name, hidden=True), sandbox, seed="0")
            for name in {answer["assignment"] for answer in wrong}
        }
        for answer in wrong:
            name = answer["exercise"]
            sources = cases["base"][answer["assignment"]] | {name: answer["source"]}
            files = {"answers.py": "\n".join(sources.values()).encode()}
            result = graders[answer["assignment"]].grade(answer["id"], files).exercises[name]
            counts.update(shares := judge(result, answer["line"]))
            if options.show == "all" or (options.show and "line" not in shares):
                print(f"{answer['id']}: {answer['about']}\n  faulty: {answer['line']}")
                print(render_exercises({name: result}), end="\n\n")
    for share, meaning in SHARES.items():
        print(f"{counts[share]:4} of {len(wrong)}  {counts[share] / len(wrong):4.0%}  {meaning}")


if __name__ == "__main__":
    main()
