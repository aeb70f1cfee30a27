"""One run of `pcakit grade`."""

import contextlib
import itertools
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from pcakit.classroom import outputs
from pcakit.classroom.filling import GradeColumn, Score
from pcakit.classroom.handin import Account, Handin
from pcakit.classroom.intake import Intake
from pcakit.classroom.marks import Mark, mark
from pcakit.classroom.pool import Job, Task
from pcakit.classroom.report import render_report
from pcakit.classroom.store import Store, digest, graders_digest, open_store
from pcakit.model.results import SubmissionResult
from pcakit.model.scoring import award
from pcakit.reading.choosing import is_clutter
from pcakit.render.html import render_feedback

Engine = Callable[[Job, Iterator[Task]], Iterator[SubmissionResult]]


@dataclass
class Summary:
    marks: list[Mark]
    regraded: int
    earlier: dict[str, float | None]
    unclaimed: list[Account]
    notices: list[str]
    filled_sheet: Path | None = None
    left_out: list[str] = field(default_factory=list)


def grade_class(
    job: Job,
    intake: Intake,
    out: Path,
    engine: Engine,
    sheet: GradeColumn | None,
    notices: list[str],
) -> Summary:
    earlier = outputs.earlier_scores(out, job.assignment)
    settings = job.course.assignment(job.assignment)
    with open_store(out) as store:
        regraded = _grade_what_changed(job, intake.handins, store, engine)
        with outputs.staged(out, store) as staging:
            pages = outputs.page_names(handin.student for handin in intake.handins)
            marks = [
                _publish(job, h, store.get(h.student), pages[h.student], staging)
                for h in intake.handins
            ]
            accounts = [
                a for h, m in zip(intake.handins, marks, strict=True) for a in h.accounts(m.result)
            ]
            unclaimed = [
                a for a in intake.set_aside if a.student is None and not is_clutter(a.entry)
            ]
            summary = Summary(marks, regraded, earlier, unclaimed, notices + _notices(job, marks))
            exercises = list(settings.exercises)
            if sheet:
                scores = {m.student: Score(m.score) for m in marks if m.score is not None}
                filled = sheet.fill(
                    intake,
                    scores,
                    autograded=settings.points,
                    written=settings.written_points,
                    earlier={},
                )
                summary.left_out, summary.filled_sheet = filled.left_alone, out / filled.name
                staging.add(filled.name, filled.data)
            staging.add("grades.csv", outputs.grades_csv(marks, exercises))
            report = render_report(job.assignment, exercises, marks, unclaimed, summary.notices)
            staging.add("class.html", report.encode())
            header = {
                "assignment": job.assignment,
                "layout": intake.layout,
                "limits": vars(job.course.config.limits),
                "left_out_of_sheet": summary.left_out,
            }
            accounts = sorted(accounts + intake.set_aside, key=lambda account: account.entry)
            staging.add(outputs.RESULTS, outputs.results_json(header, marks, accounts))
    summary.notices += [
        f"A file had been edited, so it is kept as {path}." for path in staging.kept
    ]
    return summary


def _grade_what_changed(job: Job, handins: list[Handin], store: Store, engine: Engine) -> int:
    graders = graders_digest(job.course, job.assignment, job.secret, confined=job.confined)
    keys: dict[str, str] = {}

    def changed(advance: Callable[[], object]) -> Iterator[Task]:
        for handin in handins:
            files = handin.read(job.course.config.limits)
            key = digest(graders, handin.student, files=files)
            if store.holds(handin.student, key):
                advance()
            else:
                keys[handin.student] = key
                yield Task(handin.student, files)

    with _progress_bar(len(handins)) as advance:
        tasks = changed(advance)
        if first := next(tasks, None):  # with nothing to grade, no grader is even loaded
            with contextlib.closing(engine(job, itertools.chain([first], tasks))) as results:  # type: ignore[type-var]
                for result in results:
                    store.put(keys[result.student], result)
                    advance()
    return len(keys)


@contextlib.contextmanager
def _progress_bar(total: int) -> Iterator[Callable[[], object]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no thread, as we are about to fork
    with tqdm(total=total, desc="Grading", unit=" submissions", leave=False, miniters=1) as bar:
        yield bar.update


def _publish(
    job: Job, handin: Handin, stored: SubmissionResult, page: str, staging: outputs.Staging
) -> Mark:
    """Applies today's points and deadline to a stored result, and writes its feedback page."""
    result = handin.with_refusals(award(stored, job.course.config, job.assignment))
    full = mark(result, handin, job.course.assignment(job.assignment).deadline, page)
    notes = []
    if full.late_penalty:
        notes.append(
            f"It was handed in late, at {full.submitted:%Y-%m-%d %H:%M} UTC. That costs "
            f"{full.late_share:.0%}, so the mark is {full.score:g}."
        )
    staging.add(page, render_feedback(full.label, job.assignment, result, notes).encode())
    # Only the page needs the figures, and a large class's would fill the memory.
    exercises = {n: replace(e, figure="") if e.figure else e for n, e in result.exercises.items()}
    return replace(full, result=replace(result, exercises=exercises))


def _notices(job: Job, marks: list[Mark]) -> list[str]:
    settings, notices = job.course.assignment(job.assignment), []
    if not job.confined:
        notices.append("Student code was run without confinement.")
    if settings.written_points:
        notices.append(
            f"The written answer's {settings.written_points:g} points are not in these scores."
        )
    if settings.deadline:
        if untimed := sum(mark.submitted is None for mark in marks):
            notices.append(
                f"{untimed} submissions have no hand-in time, so no late penalty; see --times."
            )
        known = {name for mark in marks for name in (mark.student, mark.name)}
        if unused := sorted(settings.deadline.extensions.keys() - known):
            notices.append(f"These extensions fit no student's id or name: {', '.join(unused)}.")
    return notices
