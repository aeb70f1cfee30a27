"""Turns the stored results and people's marks into the output folder's files."""

import contextlib
import itertools
import re
from dataclasses import dataclass, replace
from pathlib import Path

from pcakit.classroom import outputs, report
from pcakit.classroom.attention import Attention, by_reason
from pcakit.classroom.filling import Score
from pcakit.classroom.grading import Graded
from pcakit.classroom.handin import Handin
from pcakit.classroom.handmarks import (
    GROUP_PREFIX,
    HandMarks,
    marks_files,
    read_hand_marks,
    with_another_maximum,
)
from pcakit.classroom.inputs import Inputs, copy_of
from pcakit.classroom.marks import Mark, Marker, without_pictures
from pcakit.classroom.memory import MEMORY
from pcakit.classroom.pool import Job
from pcakit.classroom.returning import ZIP, add_feedback_zip
from pcakit.classroom.staging import Staging, digest_of, key_of
from pcakit.classroom.store import Store, digest, pages_digest
from pcakit.model.results import SubmissionResult
from pcakit.model.scoring import TOTAL, WRITTEN, award
from pcakit.render.feedback import Feedback
from pcakit.render.html import render_feedback

_WORKSHEET = re.compile(r"worksheet(-\d+)?\.csv")
_LISTED = 10


@dataclass
class Published:
    marks: list[Mark]
    todo: Attention
    moved: dict[str, float | None]  # the students whose total has changed, with the earlier one
    uploads: list[Path]
    is_ready: bool  # no row of a person's is waiting to be put right
    lacks_penalties: bool  # some work is or may be late, by nobody knows how much


def entered_marks(job: Job, inputs: Inputs, store: Store) -> HandMarks:
    files = [
        path
        for path in marks_files(inputs.out)
        if not inputs.is_given(path) and not _is_blank_worksheet(path, store)
    ]
    return read_hand_marks(files, inputs.intake, job.course.assignment(job.assignment))


def _is_blank_worksheet(path: Path, store: Store) -> bool:
    """Once a worksheet has been edited it is its marker's, and is never replaced."""
    return bool(_WORKSHEET.fullmatch(path.name)) and store.wrote(digest_of(path) or "")


class Publisher:
    def __init__(self, job: Job, inputs: Inputs, graded: Graded, staging: Staging) -> None:
        self.job, self.inputs, self.graded, self.staging = job, inputs, graded, staging
        self.intake, self.out, self.memory = inputs.intake, inputs.out, inputs.memory
        self.settings = job.course.assignment(job.assignment)
        self.hand = entered_marks(job, inputs, staging.store)
        self.marker = Marker(self.settings, self.intake, self.hand, self.memory.students)
        self.todo = Attention([*inputs.intake.notices, *inputs.notices])
        self.handins = {handin.student: handin for handin in self.intake.handins}
        self.openings: dict[str, str] = {}
        self.with_figures: set[str] = set()
        self.rules = digest(pages_digest(), job.assignment, self.settings, files={})
        self.page_keys: list[str] = []

    def publish(self, understood: list[str]) -> Published:
        staging, assignment = self.staging, self.job.assignment
        pages = [None, *outputs.page_names(self.handins).values(), None]
        marks = [
            self._student(handin, pages[n + 1] or "", pages[n], pages[n + 2])
            for n, handin in enumerate(self.intake.handins)
        ]
        totals = {mark.student: mark.tally.total for mark in marks}
        earlier = self.inputs.earlier.totals
        moved = {s: was for s, was in earlier.items() if s not in totals or totals[s] != was}
        self._check_groups(marks)
        self.todo.notices[:0] = self.hand.problems
        outgrown = with_another_maximum(self.hand, self.settings, self.memory.given)
        self.todo.notices += outgrown
        lacks_penalties = self._note_times(marks)
        self._written_answers(marks)
        uploads = self._fill_sheet(marks, outdated=bool(moved)) + self._return_feedback(marks)
        staging.add("grades.csv", outputs.grades_csv(marks, list(self.settings.exercises)))
        self._results(marks)
        for pattern in ("feedback/*.html", "staff/**/*.html", ZIP):
            for path in staging.left_over(pattern):
                staging.move(path)
        self._remember(marks)
        with contextlib.suppress(FileExistsError), (self.out / "marks.csv").open("xb") as file:
            file.write(outputs.empty_marks_csv())
        self.todo.students = by_reason(marks) | self.todo.students
        self._note_kept(staging.kept)
        noted = len(staging.kept)
        todo = self.todo
        flagged = {reason: [m.student for m in who] for reason, who in todo.students.items()}
        staging.add_page(
            "class.html",
            digest(self.page_keys, understood, vars(todo) | {"students": flagged}, files={}),
            lambda: report.render_class(assignment, self.settings, understood, marks, todo),
        )
        self._note_kept(staging.kept[noted:])
        return Published(marks, todo, moved, uploads, not self.hand.problems, lacks_penalties)

    def _result(self, student: str) -> SubmissionResult:
        stored = self.staging.store.get(student)
        awarded = award(stored, self.job.course.config, self.job.assignment)
        return self.handins[student].with_refusals(awarded)

    def _student(self, handin: Handin, page: str, before: str | None, after: str | None) -> Mark:
        student = handin.student
        answer, work = self.graded.answers.of(student), self.graded.versions[student]
        self.openings[student] = answer.opening
        mark = self.marker.mark(handin, self._result(student), page, work, answer.digest)
        feedback = self._feedback(mark)
        key = key_of(self.rules, mark, answer, before, after)
        self.page_keys.append(key)
        self.staging.add_page(mark.feedback, key, lambda: render_feedback(feedback))
        self.staging.add_page(
            mark.staff_page,
            key,
            lambda: report.render_student(mark, feedback, answer, before, after),
        )
        if any(exercise.figure for exercise in mark.result.exercises.values()):
            self.with_figures.add(student)
        return without_pictures(mark)

    def _feedback(self, mark: Mark) -> Feedback:
        deadline, lateness = self.settings.deadline, ""
        if deadline and mark.submitted and mark.due and mark.late_share:
            lateness = (
                f"It was handed in at {deadline.local(mark.submitted)}, and was due at "
                f"{deadline.local(mark.due)}. That costs {mark.late_share * 100:g}% of the "
                "exercises' points."
            )
        return Feedback(
            mark.label,
            self.job.assignment,
            self.settings,
            mark.result,
            mark.tally,
            {item for item in mark.by_hand if mark.is_marked(item)},
            {item: row.comment for item, row in mark.by_hand.items() if row.comment},
            lateness,
        )

    def _check_groups(self, marks: list[Mark]) -> None:
        now = {group for mark in marks for group in mark.seen.groups}
        for who, rows in self.hand.rows.items():
            if who.startswith(GROUP_PREFIX) and who not in now:
                where = next(iter(rows.values())).where
                if who in self.memory.groups:
                    self.todo.notices.append(f"{where}: nobody is in {who} any more.")
                else:
                    self.hand.problems.append(f"{where}: class.html has no {who}.")
        self.memory.groups = sorted(now.union(self.memory.groups))

    def _note_times(self, marks: list[Mark]) -> bool:
        """Returns whether a late penalty may be missing."""
        notices, untimed = self.todo.notices, []
        if self.settings.deadline:
            untimed = [m for m in marks if not m.submitted and not m.is_marked(TOTAL)]
            if untimed:
                notices.append(self._about_untimed(untimed))
            if same_time := [mark for mark in marks if self._has_old_time(mark)]:
                reason = "The work has changed, but its hand-in time has not. Is it still right?"
                self.todo.students[reason] = same_time
        if stray := self.marker.stray_extensions:
            notices.append(f"These extensions fit no single submission: {', '.join(stray)}.")
        return any(mark.late_unknown or self.inputs.has_unread_times for mark in untimed)

    def _about_untimed(self, marks: list[Mark]) -> str:
        count = "1 submission has" if len(marks) == 1 else f"{len(marks)} submissions have"
        who = f": {'; '.join(mark.label for mark in marks)}" * (len(marks) <= _LISTED)
        way_out = "Give the times with --times."
        if self.inputs.has_unread_times:
            way_out = (
                "The worksheet's 'Last modified' columns were not found. Download it again, or "
                "give the times with --times."
            )
        return f"{count} no hand-in time, so no late penalty{who}. {way_out}"

    def _has_old_time(self, mark: Mark) -> bool:
        before = self.memory.students.get(mark.student)
        if not (before and mark.submitted) or before.versions[TOTAL] == mark.seen.versions[TOTAL]:
            return False
        return self.inputs.earlier.times.get(mark.student) == mark.submitted.isoformat()

    def _note_kept(self, paths: list[Path]) -> None:
        self.todo.notices += [
            f"A file had been edited, so it is kept as {path}. Only marks.csv changes a mark."
            for path in paths
        ]

    def _written_answers(self, marks: list[Mark]) -> None:
        staging, points = self.staging, self.settings.written_points
        if points:
            answers = self.graded.answers
            for name, page in report.render_answers(self.job.assignment, points, marks, answers):
                staging.add(name, page.encode())
        waiting = [mark for mark in marks if mark.tally.awaits_written]
        where = "the empty rows of the earlier worksheets"
        if new := [mark for mark in waiting if (mark.student, WRITTEN) not in self.hand.listed]:
            names = (f"worksheet-{n}.csv" if n > 1 else "worksheet.csv" for n in itertools.count(1))
            name = next(
                name
                for name in names
                if not (self.out / name).exists()
                or _is_blank_worksheet(self.out / name, staging.store)
            )
            staging.add(name, outputs.worksheet_csv(new, points, self.openings))
            where = name if len(new) == len(waiting) else f"{name} and {where}"
        for path in staging.left_over("worksheet*.csv"):
            if _WORKSHEET.fullmatch(path.name):
                staging.move(path)
        if waiting:
            count = (
                "1 written answer is"
                if len(waiting) == 1
                else f"{len(waiting)} written answers are"
            )
            self.todo.notices.append(
                f"{count} not marked, so those {points:g} points are in no total. Read "
                f"staff/written.html, and fill in {where}."
            )

    def _fill_sheet(self, marks: list[Mark], *, outdated: bool) -> list[Path]:
        column, settings, names = self.inputs.column, self.settings, []
        if column:
            filled = column.fill(
                self.intake,
                {mark.student: self._score(mark) for mark in marks},
                autograded=settings.points,
                written=settings.written_points,
                earlier=self.memory.cells,
                unsettled={mark.student for mark in marks if mark.unsettled},
            )
            self.staging.add(filled.name, filled.data)
            self.memory.cells = filled.history
            self.todo.left_in_sheet = filled.left_alone
            self.todo.notices += filled.notices
            if filled.count:
                names.append(self.out / filled.name)
                if filled.name.endswith(".xlsx"):
                    self.todo.notices.append(f"Save {filled.name} as CSV for the site to take it.")
            else:
                self.todo.notices.append(f"No cell of {filled.name} could be filled.")
        for path in self.staging.left_over("*-filled.*") if column or outdated else ():
            if path.stem.endswith("-filled") and not self.inputs.is_given(path):
                aside = path.with_stem(f"{path.stem}.outdated")
                self.staging.move(path, aside)
                advice = "" if column else " To bring it up to date, pass --sheet."
                self.todo.notices.append(
                    f"This run did not fill {path.name}, so it is now {aside.name}.{advice}"
                )
        return names

    def _score(self, mark: Mark) -> Score | None:
        tally = mark.tally
        if tally.total is None:
            return None
        total = tally.total if mark.is_marked(TOTAL) else None
        return Score(tally.score or 0, tally.written, total, self._feedback(mark).in_short())

    def _return_feedback(self, marks: list[Mark]) -> list[Path]:
        def with_figures(mark: Mark) -> Feedback:
            if mark.student in self.with_figures:
                mark = replace(mark, result=self._result(mark.student))
            return self._feedback(mark)

        if missed := add_feedback_zip(self.staging, self.intake, marks, with_figures):
            reason = f"{ZIP} cannot reach them, so send their page in feedback/ yourself."
            self.todo.students[reason] = missed
        return [self.out / ZIP] if ZIP in self.staging.digests else []

    def _results(self, marks: list[Mark]) -> None:
        set_aside = self.intake.set_aside
        accounts = [a for m in marks for a in self.handins[m.student].accounts(m.result)]
        self.todo.nobodys = self.intake.nobodys
        header = {
            "assignment": self.job.assignment,
            "layout": self.intake.layout,
            "limits": vars(self.job.course.config.limits),
            "left_out_of_sheet": self.todo.left_in_sheet,
        }
        accounts = sorted(accounts + set_aside, key=lambda account: account.entry)
        self.staging.add(outputs.RESULTS, outputs.results_json(header, marks, accounts))

    def _remember(self, marks: list[Mark]) -> None:
        self.memory.students |= {mark.student: mark.seen for mark in marks}
        for option, path in self.inputs.files.items():
            self.staging.add(copy_of(option, Path(self.memory.options[option])), path.read_bytes())
        self.staging.add(MEMORY, self.memory.to_bytes())
