"""The class's written answers, ready to show. Each is rendered once, and kept in the store."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from pcakit.classroom.store import Store, digest
from pcakit.model.course import ENGINE, Course
from pcakit.model.text import one_line, shorten
from pcakit.reading.lesson import Lesson
from pcakit.reading.written import read_written
from pcakit.render.markdown import render_markdown


@dataclass(frozen=True)
class Answer:
    digest: str = ""
    opening: str = ""  # its first words, for the worksheet
    parts: list[str] = field(default_factory=list)  # safe HTML, for each question answered
    leads: list[list[str]] = field(default_factory=list)  # another place, and its safe HTML


class WrittenAnswers:
    def __init__(self, course: Course, assignment: str, store: Store) -> None:
        self.store, self.limits = store, course.config.limits
        self.wanted = bool(course.assignment(assignment).written_points)
        self._keys: dict[str, str] = {}
        if self.wanted:
            self.lesson = Lesson.of(course, assignment)
            sources = [*course.stubs(assignment), ENGINE / "render" / "markdown.py"]
            self._rules = digest(files={p.name: p.read_bytes() for p in sources if p.exists()})

    def read(
        self, student: str, work: str, files: dict[str, bytes], unread: Mapping[str, int]
    ) -> None:
        """`work` changes whenever `files` do. `unread` has the sizes of the other files."""
        if not self.wanted:
            return
        key = self._keys[student] = digest(self._rules, work, sorted(unread.items()))
        if self.store.cached(f"answer of {student}", key):
            return
        found = read_written(files, self.lesson, self.limits, unread)
        words = re.sub(r"data:image/\S+", "", " ".join(found.answers.values()))[:400]
        places = ", ".join(lead.where for lead in found.elsewhere[:3])
        answer = Answer(
            digest(found.digest, sorted(unread.values())),
            shorten(one_line(words or (f"(see {places})" if places else "(blank)")), 100),
            [render_markdown(text) for text in found.answers.values()],
            [[lead.where, lead.text and render_markdown(lead.text)] for lead in found.elsewhere],
        )
        self.store.cache(f"answer of {student}", key, vars(answer))

    def of(self, student: str) -> Answer:
        if not self.wanted:
            return Answer()
        return Answer(**self.store.cached(f"answer of {student}", self._keys[student]))

    def questions(self) -> list[str]:
        """As safe HTML."""
        return [render_markdown(text) for text in self.lesson.questions.values()]
