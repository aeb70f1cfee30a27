"""What `pcakit grade` prints."""

import statistics
from pathlib import Path

from pcakit.classroom.attention import Attention
from pcakit.classroom.inputs import Inputs
from pcakit.classroom.marks import Mark
from pcakit.classroom.publishing import Published
from pcakit.model.text import one_line, shorten

_LISTED = 25


def what_is_understood(inputs: Inputs, *, confined: bool) -> list[str]:
    intake = inputs.intake
    lines = [f"Read {intake.understood}. The assignment is {intake.assignment}."]
    if column := inputs.column:
        lines.append(
            f"Filling the column {column.title!r}, out of {column.maximum_text}, in a copy of "
            f"{inputs.files['sheet'].name}."
        )
    if added := [handin.student for handin in intake.handins if handin.added]:
        lines.append(
            f"The files in {inputs.out / 'added'} count, and not the download's, for "
            f"{', '.join(added)}."
        )
    lines += [] if confined else ["Student code is run without confinement."]
    return [one_line(line) for line in lines]


def what_is_remembered(inputs: Inputs) -> list[str]:
    recalled = []
    for name in inputs.recalled:
        value = inputs.memory.options[name]
        is_copy = name in inputs.files and inputs.files[name] != Path(value)
        note = " (from our copy, as it has gone)" if is_copy else ""
        recalled += [f"--{name} {each}{note}" for each in (value if name == "owner" else [value])]
    return [one_line(f"Remembered from an earlier run: {', '.join(recalled)}.")] if recalled else []


def render_summary(assignment: str, published: Published, regraded: int, out: Path) -> str:
    marks = published.marks
    totals = {mark.student: mark.tally.total for mark in marks}
    graded = [total for total in totals.values() if total is not None]
    listed = marks if len(marks) <= _LISTED else []
    width = min(max((len(one_line(mark.label)) for mark in listed), default=0), 32)
    lines = ["", *(f"  {_row(mark, width)}".rstrip() for mark in listed)] if listed else []
    labels = {mark.student: mark.label for mark in marks}
    moved = [
        f"{labels.get(student, student)}: {_score(before)} -> "
        + (_score(totals[student]) if student in totals else "not in this run")
        for student, before in published.moved.items()
    ]
    lines += ["", "Marks that moved:", *(f"  {one_line(line)}" for line in moved)] if moved else []
    mean = (
        f", mean {statistics.fmean(graded):.1f} of {marks[0].tally.max_total:g}" if graded else ""
    )
    lines += [
        "",
        f"{assignment}: {len(graded)} of {len(marks)} graded{mean}. "
        f"{regraded} run now, {len(marks) - regraded} unchanged.",
        f"Start with {out / 'class.html'}; grades.csv, marks.csv and feedback/ are beside it.",
    ]
    if published.uploads:
        lacking = {
            "the unmarked written answers": any(mark.tally.awaits_written for mark in marks),
            "late penalties for work with no time": published.lacks_penalties,
        }
        missing = " or ".join(part for part, lacks in lacking.items() if lacks)
        state = f"Without {missing}" if missing else "Ready to upload"
        state = state if published.is_ready else "Not ready until the rows below are put right"
        lines.append(f"{state}: {' and '.join(map(str, published.uploads))}")
    return "\n".join([*lines, "", *_needs_a_person(published.todo)])


def _needs_a_person(todo: Attention) -> list[str]:
    if not todo:
        return ["Nothing needs a person."]
    lines = ["Needs a person:", *(f"  {one_line(notice)}" for notice in todo.notices)]
    for reason, marks in todo.students.items():
        who = "; ".join(mark.label for mark in marks)
        lines.append(f"  {one_line(who)}: {shorten(one_line(reason), 300)}")
    for title, items in [
        ("Left as they were in the sheet", todo.left_in_sheet),
        ("Files that are nobody's", todo.nobodys[:_LISTED]),
    ]:
        lines += [f"  {title}:", *(f"    {one_line(item)}" for item in items)] if items else []
    if (more := len(todo.nobodys) - _LISTED) > 0:
        lines.append(f"    … and {more} more, in class.html")
    return lines


def _row(mark: Mark, width: int) -> str:
    slips = [
        f"{name} ({exercise.mistake or exercise.status.replace('_', ' ')})"
        for name, exercise in mark.result.exercises.items()
        if exercise.status != "passed"
    ]
    if len(slips) > 2:
        slips = [f"{len(slips)} of {len(mark.result.exercises)} not passed"]
    slips += [f"late, -{mark.tally.late_penalty:g}"] if mark.tally.late_penalty else []
    details = [shorten(one_line(mark.result.reason), 100)] if mark.result.reason else slips
    details += ["marked by hand"] if any(map(mark.is_marked, mark.by_hand)) else []
    label = shorten(one_line(mark.label), 32)
    return f"{label:{width}}  {_score(mark.tally.total):>8}  {', '.join(details)}"


def _score(score: float | None) -> str:
    return "no score" if score is None else f"{score:g}"
