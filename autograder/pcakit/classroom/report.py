"""The class at a glance: how it did, what to teach again, and whose work needs a look."""

import statistics
from collections import defaultdict
from urllib.parse import quote

from pcakit.classroom.handin import Account
from pcakit.classroom.marks import Mark
from pcakit.model.text import printable
from pcakit.render.html import environment

_BANDS = 10


def reasons_to_look(mark: Mark) -> list[str]:
    result = mark.result
    reasons = [f"Not graded: {result.reason}"] if result.status != "graded" else []
    for name, exercise in result.exercises.items():
        if exercise.status in ("timeout", "crashed"):
            reasons.append(f"`{name}`: {exercise.message}")
        elif exercise.mistake == "banned-library":
            reasons.append(f"`{name}` calls a banned library.")
    if result.exercises and all(e.status == "not_attempted" for e in result.exercises.values()):
        reasons.append("Nothing is attempted: is it the wrong file?")
    if mark.late_unknown:
        reasons.append(
            "The course site marks it late. No penalty was taken, for want of a time or a deadline."
        )
    return reasons + [note for note in result.notes if not note.startswith("`")]


def render_report(
    assignment: str,
    exercises: list[str],
    marks: list[Mark],
    unclaimed: list[Account],
    notices: list[str],
) -> str:
    graded = [mark for mark in marks if mark.score is not None]
    scores = [mark.score or 0 for mark in graded]
    most = marks[0].result.max_score
    bands = [0] * _BANDS
    for score in scores:
        bands[min(int(_BANDS * score / most + 1e-9), _BANDS - 1)] += 1
    passes = dict.fromkeys(exercises, 0)
    made, wording = defaultdict(list), {}
    for mark in graded:
        for name, exercise in mark.result.exercises.items():
            passes[name] += exercise.status == "passed"
            if exercise.mistake:
                made[name, exercise.mistake].append(mark)
                wording[name, exercise.mistake] = exercise.message.partition(". ")[0].rstrip(".")
    page = (
        environment()
        .get_template("class.html")
        .render(
            assignment=assignment,
            marks=marks,
            graded=len(graded),
            most=most,
            mean=round(statistics.fmean(scores), 1) if scores else None,
            median=round(statistics.median(scores), 1) if scores else None,
            bands=bands,
            passes=passes,
            mistakes=[
                (*key, wording[key], who)
                for key, who in sorted(made.items(), key=lambda item: -len(item[1]))
            ],
            to_look_at=sorted(
                ((mark, reasons) for mark in marks if (reasons := reasons_to_look(mark))),
                key=lambda pair: pair[0].score is not None,
            ),
            unclaimed=unclaimed,
            notices=notices,
            quote=quote,
        )
    )
    return printable(page)
