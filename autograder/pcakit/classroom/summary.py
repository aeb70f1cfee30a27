"""What `pcakit grade` prints."""

import statistics
from pathlib import Path

from pcakit.classroom.grading import Summary
from pcakit.classroom.marks import Mark
from pcakit.model.text import one_line, printable, shorten

_LISTED = 25


def render_summary(assignment: str, summary: Summary, out: Path) -> str:
    marks = summary.marks
    scores = {mark.student: mark.score for mark in marks}
    graded = [score for score in scores.values() if score is not None]
    moved = [
        f"{student}: {_score(before)} → "
        + (_score(scores[student]) if student in scores else "not in this run")
        for student, before in summary.earlier.items()
        if student not in scores or scores[student] != before
    ]
    listed = marks if len(marks) <= _LISTED else [mark for mark in marks if mark.score is None]
    width = min(max((len(one_line(mark.label)) for mark in listed), default=0), 32)
    lines = _section("", [_row(mark, width) for mark in listed], "class.html")
    lines += _section(
        "Files that are nobody's:",
        [f"{a.entry}: {a.reason}" for a in summary.unclaimed],
        "class.html",
    )
    lines += ["", "Marks that moved:", *(f"  {one_line(line)}" for line in moved)] if moved else []
    lines += _section("Left as they were in the sheet:", summary.left_out, "results.json")
    mean = (
        f", mean {statistics.fmean(graded):.1f} of {marks[0].result.max_score:g}" if graded else ""
    )
    lines += ["", *map(one_line, summary.notices)]
    lines.append(
        f"{assignment}: {len(graded)} of {len(marks)} graded{mean}. "
        f"{summary.regraded} run now, {len(marks) - summary.regraded} unchanged."
    )
    lines.append(f"Start with {out / 'class.html'}; grades.csv and feedback/ are beside it.")
    lines += [f"Ready to upload: {summary.filled_sheet}"] if summary.filled_sheet else []
    return "\n".join(lines).strip("\n")


def _row(mark: Mark, width: int) -> str:
    slips = [
        f"{name} ({exercise.mistake or exercise.status.replace('_', ' ')})"
        for name, exercise in mark.result.exercises.items()
        if exercise.status != "passed"
    ]
    if len(slips) > 2:
        slips = [f"{len(slips)} of {len(mark.result.exercises)} not passed"]
    slips += [f"late, -{mark.late_penalty:g}"] if mark.late_penalty else []
    detail = one_line(mark.result.reason or ", ".join(slips))
    return f"{shorten(one_line(mark.label), 32):{width}}  {_score(mark.score):>8}  {detail}"


def _score(score: float | None) -> str:
    return "no score" if score is None else f"{score:g}"


def _section(title: str, lines: list[str], rest_in: str) -> list[str]:
    shown = [
        "  " + shorten(printable(line).replace("\n", " "), 150).rstrip() for line in lines[:_LISTED]
    ]
    more = [f"  … and {len(lines) - _LISTED} more, in {rest_in}"] if len(lines) > _LISTED else []
    return ["", *filter(None, [title]), *shown, *more] if lines else []
