"""Files in, result record out. Every interface that grades files comes through here."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace

from pcakit.execution.protocol import Channel
from pcakit.grading.exercises import ExerciseGrader
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.preloading import usual_modules
from pcakit.grading.suite import PUBLIC_SEED
from pcakit.model.errors import Ungradable, WorkerFault
from pcakit.model.results import SubmissionResult, collect
from pcakit.model.scoring import award
from pcakit.reading.choosing import Choice, choose
from pcakit.reading.work import SubmittedWork
from pcakit.sandboxes.launching import Sandbox

# A busy machine can nearly double the processor time that the same work takes. Where marks count,
# computing is stopped only at this multiple of its limit, so that load cannot cost a mark.
LOAD_ALLOWANCE = 2


class SubmissionGrader:
    def __init__(
        self,
        graders: AssignmentGraders,
        sandbox: Sandbox,
        *,
        seed: str = PUBLIC_SEED,
        figures: bool = False,
    ) -> None:
        self.graders, self.sandbox, self.seed, self.figures = graders, sandbox, seed, figures
        self.config = graders.course.config
        confined = sandbox.confinement != "none"
        self.usual = usual_modules(graders.course, graders.assignment, confined=confined)

    def grade(
        self,
        student: str,
        files: Mapping[str, bytes],
        only: Iterable[str] | None = None,
        beside: Mapping[str, bytes] | None = None,
    ) -> SubmissionResult:
        """Grades a student's `files`, by name, as one attempt. `only` picks out exercises."""
        names = list(only or self.graders.settings.exercises)
        try:
            choice = choose(files, self.config, self.graders.assignment, beside)
            result = _best([self._grade(student, work, names) for work in choice.rivals], choice)
            if imported := [name for name in result.files if name not in files]:
                note = f"Hand in {', '.join(imported)} too, as {result.file} imports from there."
                result = replace(result, notes=[note, *result.notes])
        except Ungradable as problem:
            result = SubmissionResult(student, "ungradable", reason=str(problem))
        except WorkerFault as fault:
            result = SubmissionResult(student, "grader_error", reason=str(fault))
        except Exception as error:  # one submission must never stop a class
            logging.getLogger("pcakit").exception("pcakit failed on the work of %r", student)
            reason = f"pcakit itself failed ({type(error).__name__})"
            result = SubmissionResult(student, "grader_error", reason=reason)
        read = dict(self.graders.suite.files_read.digests)
        result = replace(result, confinement=self.sandbox.confinement, graders_read=read)
        return award(result, self.config, self.graders.assignment)

    def _grade(self, student: str, work: SubmittedWork, names: list[str]) -> SubmissionResult:
        marks_count = bool(self.graders.reference)
        patience = LOAD_ALLOWANCE if marks_count else 1
        grader = ExerciseGrader(
            self.graders, work, self._connect, self.seed, patience=patience, replays=marks_count
        )
        result = collect(student, grader.grade(names, figures=self.figures))
        doubts = [
            f"`{name}` fails, and uses a library that is not listed: {', '.join(sorted(packages))}."
            for name, packages in grader.unlisted.items()
            if marks_count and packages and grader.results[name].status != "passed"
        ]
        result = replace(
            result, file=work.main.name, files=work.files, notes=work.notes, doubts=doubts
        )
        return award(result, self.config, self.graders.assignment)

    def _connect(self, packages: set[str]) -> Channel:
        """Only the course's own list is ever imported ahead at a submission's request."""
        listed = (library for library in self.config.libraries if library.name in packages)
        wanted = [module for library in listed for module in (library.name, *library.preload)]
        # Where every worker holds large libraries already, there is no lean one to keep apart.
        lean = not self.graders.settings.preload
        extra = [module for module in wanted if lean and module.partition(".")[0] != "numpy"]
        return self.sandbox.connect(self.usual + [m for m in wanted if m not in extra], extra)


def _best(results: list[SubmissionResult], choice: Choice) -> SubmissionResult:
    """The best result, with notes on how it was chosen. A fault of ours outranks any score."""
    best = max(results, key=lambda result: (result.score is None, result.score or 0))
    doubts, notes = [*choice.doubts, *best.doubts], list(best.notes)
    if len(results) > 1 and best.score is not None:
        scores = ", ".join(f"{result.file} ({result.score:g})" for result in results)
        line = f"These files are equally complete, and each was graded: {scores}. The best counts."
        (doubts if len({result.score for result in results}) > 1 else notes).append(line)
    graded = {name for result in results for name in result.files}
    if others := [name for name in choice.attempts if name not in graded]:
        doubts.append(f"Graded {best.file}, and not {', '.join(others[:5])}, which has less in it.")
    return replace(best, notes=doubts + notes, doubts=doubts)
