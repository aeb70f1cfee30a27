"""The pages for staff: the class at a glance, each student's work, and all written answers."""

import base64
import hashlib
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from pcakit.classroom.answers import Answer, WrittenAnswers
from pcakit.classroom.attention import Attention, reasons_to_look
from pcakit.classroom.marks import Mark
from pcakit.model.settings import Assignment
from pcakit.render.feedback import Feedback
from pcakit.render.html import TEMPLATES, render_page
from pcakit.render.markdown import MARKDOWN_CSS

_BANDS = 10
_ANSWERS_ON_A_PAGE = 250  # with their pictures, about as much as a browser shows with ease


@dataclass(frozen=True)
class Group:
    id: str
    exercise: str
    members: list[Mark]

    @property
    def specimen(self) -> Mark:
        """The member with the shortest code, in which the fault is easiest to see."""
        return min(self.members, key=lambda mark: len(mark.result.exercises[self.exercise].code))

    @property
    def points(self) -> list[float]:
        """The different marks that its members now have, lowest first."""
        return sorted({mark.tally.exercises[self.exercise] or 0 for mark in self.members})

    @property
    def marked(self) -> int:
        return sum(mark.is_marked(self.exercise) for mark in self.members)


def _largest_groups_first(marks: list[Mark]) -> list[Group]:
    members = defaultdict(list)
    for mark in marks:
        for exercise, group in mark.groups.items():
            members[group, exercise].append(mark)
    groups = [Group(group, exercise, who) for (group, exercise), who in members.items()]
    return sorted(groups, key=lambda group: (-len(group.members), group.id))


def render_class(
    assignment: str, settings: Assignment, understood: list[str], marks: list[Mark], todo: Attention
) -> str:
    graded = [mark for mark in marks if mark.tally.score is not None]
    scores = [mark.tally.score or 0 for mark in graded]
    bands = [0] * _BANDS
    for score in scores:
        bands[min(int(_BANDS * score / (settings.points or 1) + 1e-9), _BANDS - 1)] += 1
    passes = dict.fromkeys(settings.exercises, 0)
    for mark in graded:
        for name, exercise in mark.result.exercises.items():
            passes[name] += exercise.status == "passed"
    script = (TEMPLATES / "class.js").read_text(encoding="utf-8")
    return render_page(
        "class.html",
        assignment=assignment,
        settings=settings,
        understood=understood,
        marks=marks,
        graded=len(graded),
        mean=round(statistics.fmean(scores), 1) if scores else None,
        median=round(statistics.median(scores), 1) if scores else None,
        bands=bands,
        passes=passes,
        groups=_largest_groups_first(marks),
        todo=todo,
        to_look_at={mark.student for who in todo.students.values() for mark in who},
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def render_student(
    mark: Mark, feedback: Feedback, answer: Answer, before: str | None, after: str | None
) -> str:
    """`before` and `after` are the pages of the students on either side."""
    return render_page(
        "staff.html",
        mark=mark,
        feedback=feedback,
        answer=answer,
        reasons=reasons_to_look(mark),
        before=before,
        after=after,
        markdown_css=MARKDOWN_CSS,
    )


def render_answers(
    assignment: str, points: float, marks: list[Mark], answers: WrittenAnswers
) -> Iterator[tuple[str, str]]:
    """Each page of written answers, with its name."""
    starts = range(0, len(marks), _ANSWERS_ON_A_PAGE)
    names = [f"written-{n + 1}.html" if n else "written.html" for n in range(len(starts))]
    questions = answers.questions()
    for name, start in zip(names, starts, strict=True):
        page = render_page(
            "written.html",
            assignment=assignment,
            points=points,
            questions=questions,
            answers=[(m, answers.of(m.student)) for m in marks[start : start + _ANSWERS_ON_A_PAGE]],
            pages=names,
            this_page=name,
            markdown_css=MARKDOWN_CSS,
        )
        yield f"staff/{name}", page
