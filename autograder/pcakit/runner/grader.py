"""Files in, result record out. Every interface that grades files comes through here."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace

from pcakit.errors import Ungradable
from pcakit.reading.answers import Document
from pcakit.reading.choosing import choose
from pcakit.records import SubmissionResult, award, collect
from pcakit.runner.kit import Kit
from pcakit.runner.marking import Marking
from pcakit.runner.suite import PUBLIC_SEED
from pcakit.worker.channel import WorkerChannel
from pcakit.worker.launcher import Launcher, WorkerFault
from pcakit.worker.process import LIBRARIES


class Grader:
    def __init__(
        self, kit: Kit, launcher: Launcher, *, secret: str = PUBLIC_SEED, figures: bool = False
    ) -> None:
        self.kit, self.launcher, self.secret, self.figures = kit, launcher, secret, figures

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
            marking = Marking(
                kit, document, lambda: self._connect(document), f"{self.secret}\0{student}"
            )
            try:
                names = list(only or kit.settings.exercises)
                for name in names:
                    marking.result(name)
                if self.figures:
                    marking.add_figures()
            finally:
                marking.disconnect()
            result = collect(student, {name: marking.results[name] for name in names})
            result = replace(result, file=document.name, notes=notes)
        except Ungradable as problem:
            result = SubmissionResult(student, "ungradable", reason=str(problem))
        except WorkerFault as fault:
            result = SubmissionResult(student, "grader_error", reason=str(fault))
        except Exception as error:  # one submission must never stop a class
            logging.getLogger("pcakit").exception("pcakit failed on the work of %r", student)
            reason = f"pcakit itself failed ({type(error).__name__})"
            result = SubmissionResult(student, "grader_error", reason=reason)
        result = replace(result, confinement=self.launcher.confinement)
        return award(result, kit.course.config, kit.assignment)

    def _connect(self, document: Document) -> WorkerChannel:
        packages = {
            module.partition(".")[0]
            for name in document.exercises
            for module in document.answer(name).imports
        }
        modules = [module for package in sorted(packages) for module in LIBRARIES.get(package, ())]
        return WorkerChannel(self.launcher, self.kit.limits, [*self.kit.settings.preload, *modules])
