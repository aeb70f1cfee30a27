import linecache
import textwrap
from unittest import mock

import matplotlib
import pytest

from pcakit.diagnosis.beside.investigation import _Investigation
from pcakit.grading.graders import AssignmentGraders
from pcakit.learner.kernel.running import KernelChecker
from support import solution


@pytest.fixture(scope="session")
def check(course):
    """Checks a cell's last exercise as a notebook does, after the solution's other steps."""
    matplotlib.use("agg")
    graders, crashes, clues = {}, [], _Investigation.clues

    def noting_crashes(investigation):
        """A learner would only miss the line, so nothing else shows that the search crashed."""
        try:
            return clues(investigation)
        except Exception as error:
            crashes.append(error)
            raise

    def run(filename, source, namespace):
        linecache.cache[filename] = 0, None, source.splitlines(True), filename
        exec(compile(source, filename, "exec"), namespace)

    def check(source, namespace=None):
        source, namespace = textwrap.dedent(source).strip(), {} if namespace is None else namespace
        assignment, name = max(
            (
                (assignment, name)
                for assignment, settings in course.config.assignments.items()
                for name in settings.exercises
            ),
            key=lambda pair: max(source.rfind(f"{word} {pair[1]}(") for word in ("def", "class")),
        )
        namespace["__name__"] = "notebook"
        run("<solution>", solution(assignment), namespace)
        run("<cell>", source, namespace)
        if assignment not in graders:
            graders[assignment] = AssignmentGraders(course, assignment, hidden=False)
        with mock.patch.object(_Investigation, "clues", noting_crashes):
            results = KernelChecker(graders[assignment]).check([name], namespace, explained=True)
        if crashes:
            raise crashes.pop()
        return results[name]

    return check
