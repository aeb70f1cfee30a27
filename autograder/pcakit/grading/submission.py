"""Files in, result record out. Every interface that grades files comes through here."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace

from pcakit.execution.worker import LIBRARIES
from pcakit.grading.exercises import ExerciseGrader
from pcakit.grading.graders import AssignmentGraders
from pcakit.grading.suite import PUBLIC_SEED
from pcakit.model.errors import Ungradable
from pcakit.model.results import SubmissionResult, collect
from pcakit.model.scoring import award
from pcakit.reading.answers import Document
from pcakit.reading.choosing import choose
from pcakit.sandboxes.channel import WorkerChannel
from pcakit.sandboxes.launching import Sandbox, WorkerFault


class SubmissionGrader:
    def __init__(
        self,
        kit: AssignmentGraders,
        sandbox: Sandbox,
        *,
        seed: str = PUBLIC_SEED,
        figures: bool = False,
    ) -> None:
        self.kit, self.sandbox, self.seed, self.figures = kit, sandbox, seed, figures

    def grade(
        self,
        student: str,
        files: Mapping[str, bytes],
        only: Iterable[str] | None = None,
        beside: Mapping[str, bytes] | None = None,
    ) -> SubmissionResult:
        """Grades the best of a student's `files`, by name. `only` picks out exercises."""
        kit = self.kit
        try:
            document, notes = choose(files, kit.course.config, kit.assignment, beside)
            marking = ExerciseGrader(kit, document, lambda: self._connect(document), self.seed)
            try:
                names = list(only or kit.settings.exercises)
                for name in names:
                    marking.result(name)
                if self.figures:
                    marking.add_figures()
            finally:
                marking.disconnect()
            result = collect(student, {name: marking.results[name] for name in names})
            result = replace(result, file=document.name, files=[document.name], notes=notes)
        except Ungradable as problem:
            result = SubmissionResult(student, "ungradable", reason=str(problem))
        except WorkerFault as fault:
            result = SubmissionResult(student, "grader_error", reason=str(fault))
        except Exception as error:  # one submission must never stop a class
            logging.getLogger("pcakit").exception("pcakit failed on the work of %r", student)
            reason = f"pcakit itself failed ({type(error).__name__})"
            result = SubmissionResult(student, "grader_error", reason=reason)
        result = replace(result, confinement=self.sandbox.confinement)
        return award(result, kit.course.config, kit.assignment)

    def _connect(self, document: Document) -> WorkerChannel:
        packages = {
            module.partition(".")[0]
            for name in document.exercises
            for module in document.answer(name).imports
        }
        modules = [module for package in sorted(packages) for module in LIBRARIES.get(package, ())]
        return WorkerChannel(self.sandbox, self.kit.limits, [*self.kit.settings.preload, *modules])
