"""One assignment's lesson, with all that its page needs to know."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from pcakit.adapters.site.solved_lesson import CellRun, Output
from pcakit.authoring.lessons import LessonCell, for_students, lesson_cells
from pcakit.learner.hints import load_hints
from pcakit.model.course import Course
from pcakit.model.errors import UsageError

_SHORTEST_SECRET = 25  # characters; a shorter line of a solution is in innocent output too


@dataclass
class SiteLesson:
    """Cells are known by their index in `cells`."""

    name: str
    source: Path
    cells: list[LessonCell]  # as students get them
    hints: dict[str, list[str]]
    solved: dict[int, dict[str, str]]  # the cells to run, with the solutions in them
    private: list[str]  # lines that no page may show
    outputs: dict[int, list[Output]] = field(default_factory=dict)
    # The cells that the browser runs: None for one as it is written, or code to run in its place.
    working: dict[str, str | None] = field(default_factory=dict)
    # The exercises that the browser cannot check, each with the libraries that it lacks.
    needs: dict[str, list[str]] = field(default_factory=dict)

    @property
    def address(self) -> str:
        return f"{self.name}.html" if self.name.lower() != "index" else "index-lesson.html"

    @property
    def exercises(self) -> list[str]:
        return [cell.exercise for cell in self.cells if cell.role == "answer"]

    @property
    def first_text(self) -> str:
        return next((cell.source for cell in self.cells if cell.role == "text"), "")

    @property
    def title(self) -> str:
        heading = re.search(r"^# +(.+)", self.first_text, re.MULTILINE)
        return heading[1].strip() if heading else self.name

    def is_final_check(self, cell: LessonCell) -> bool:
        return bool(re.fullmatch(rf"""check\((["']{re.escape(self.name)}["'])?\)""", cell.source))

    def runs_as_written(self, number: int) -> bool:
        return self.working.get(str(number), "") is None

    def add_run(self, number: int, run: CellRun) -> None:
        texts = [run.values, *(each.content for each in run.outputs if each.kind != "png")]
        for line in self.private:
            if any(line in text for text in texts):
                raise UsageError(f"a cell of {self.source} shows part of a solution: {line}")
        self.outputs[number] = run.outputs
        # If the cell cannot run in the browser, learners still expect the variables that it sets.
        cell = self.cells[number]
        if not cell.folded and not set(re.findall(r"\w+", cell.source)) & set(self.exercises):
            self.solved[number]["values"] = run.values


def read_lesson(course: Course, name: str) -> SiteLesson:
    solved = lesson_cells(course, name)
    cells = for_students(solved)
    public = "\n".join(cell.source for cell in cells)
    lines = (line.strip() for cell in solved for line in cell.source.split("\n"))
    private = [line for line in lines if len(line) >= _SHORTEST_SECRET and line not in public]
    lesson = SiteLesson(name, course.lesson(name), cells, load_hints(course, name), {}, private)
    for number, cell in enumerate(solved):
        if cell.role in ("setup", "code", "answer") and not lesson.is_final_check(cell):
            lesson.solved[number] = {"source": cell.source, "exercise": cell.exercise}
    return lesson
