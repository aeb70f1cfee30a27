"""What a student is told of their mark, as a page, as text, or in a file like their own."""

import json
import textwrap
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from pcakit.model.results import ExerciseResult, SubmissionResult
from pcakit.model.scoring import TOTAL, WRITTEN, Tally
from pcakit.model.settings import Assignment
from pcakit.model.text import one_line, printable, shorten
from pcakit.reading.changes import code_block
from pcakit.render.terminal import render_exercises


@dataclass(frozen=True)
class Feedback:
    title: str
    assignment: str
    settings: Assignment
    result: SubmissionResult
    tally: Tally
    by_hand: Collection[str] = ()  # the items whose points a person gave
    comments: Mapping[str, str] = field(default_factory=dict)  # by item
    lateness: str = ""

    @cached_property
    def exercises(self) -> dict[str, ExerciseResult]:
        """With the points that count."""
        return {
            name: replace(e, score=self.tally.exercises[name]) if name in self.by_hand else e
            for name, e in self.result.exercises.items()
        }

    @property
    def headline(self) -> str:
        if self.tally.total is None:
            return "Not graded"
        so_far = " so far" if self.tally.awaits_written else ""
        return f"{self.tally.total:g} of {self.tally.max_total:g} points{so_far}"

    @cached_property
    def parts(self) -> list[tuple[str, str, str]]:
        """How the mark adds up: each part's name, its points and a remark."""
        tally, comments, parts = self.tally, self.comments, []
        for name, exercise in self.settings.exercises.items():
            if name not in self.exercises and (name in self.by_hand or name in comments):
                points = _out_of(tally.exercises[name], exercise.points)
                parts.append((name, points, comments.get(name, "")))
        if tally.raw_score is not None:
            parts.append(("Exercises", _out_of(tally.raw_score, self.settings.points), ""))
        if tally.late_penalty:
            parts.append(("Late", f"−{tally.late_penalty:g}", self.lateness))
        if self.settings.written_points and (TOTAL not in self.by_hand or WRITTEN in self.by_hand):
            points = _out_of(tally.written, self.settings.written_points)
            parts.append(("Written answer", points, comments.get(WRITTEN, "")))
        elif WRITTEN in comments:
            parts.append(("Written answer", "", comments[WRITTEN]))
        if TOTAL in self.by_hand or TOTAL in comments:
            name = "Total, set by your marker" if TOTAL in self.by_hand else "Total"
            parts.append((name, _out_of(tally.total, tally.max_total), comments.get(TOTAL, "")))
        return [] if [name for name, *_ in parts] == ["Exercises"] else parts

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.tally.total is None:
            notes = [self.result.reason, "This is not a zero. Please ask your instructor."]
        elif self.result.reason:
            notes = [f"It was marked by hand, as it could not be run: {self.result.reason}"]
        return notes + self.result.notes

    def remark(self, name: str) -> str:
        """What a person added to an exercise's verdict."""
        ours, given = self.result.exercises[name].score, self.tally.exercises[name]
        changed = ""
        if name in self.by_hand and ours is not None and given != ours:
            changed = f"Your marker changed this from {ours:g} to {given:g}."
        comment = self.comments.get(name, "")
        lead = changed or (comment and "From your marker:")
        return f"{lead} {comment}".strip()

    def shows_code(self, name: str) -> bool:
        exercise = self.exercises[name]
        lost = exercise.status != "passed" or exercise.score != exercise.max_score
        return bool(exercise.code) and lost and exercise.status != "not_attempted"

    def in_short(self) -> str:
        """One line, for a grade sheet."""
        lost = [n for n, e in self.exercises.items() if (e.score or 0) < e.max_score]
        sentences = [f"{self.headline}.", f"Marks lost in {', '.join(lost)}." if lost else ""]
        sentences += [f"Late: −{self.tally.late_penalty:g}."] if self.tally.late_penalty else []
        sentences += [self.comments.get(item, "") for item in (WRITTEN, TOTAL)]
        return shorten(one_line(" ".join(sentences)), 500)

    def as_text(self) -> str:
        return "\n\n".join([self._opening(), *map(self._exercise, self.exercises)]) + "\n"

    def as_script(self) -> str:
        return "".join(f"# {line}".rstrip() + "\n" for line in self.as_text().splitlines())

    def as_notebook(self) -> str:
        sources = [code_block(self._opening())]
        for name, exercise in self.exercises.items():
            sources.append(code_block(self._exercise(name)))
            if exercise.figure:
                sources.append(f"![Your figure](data:image/png;base64,{exercise.figure})")
        cells = [{"cell_type": "markdown", "metadata": {}, "source": text} for text in sources]
        return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})

    def _opening(self) -> str:
        lines = [f"Feedback on {self.assignment}, for {one_line(self.title)}", self.headline, ""]
        lines += [f"{name}: {points}  {remark}" for name, points, remark in self.parts]
        return _wrapped(*lines, *self.notes).strip()

    def _exercise(self, name: str) -> str:
        exercise = self.exercises[name]
        parts = [render_exercises({name: exercise}, scores=True)]
        if remark := self.remark(name):
            parts.append(textwrap.indent(_wrapped(remark), "    "))
        if self.shows_code(name):
            parts.append("    Your code:\n" + textwrap.indent(exercise.code, " " * 6))
        return printable("\n\n".join(parts))


def _out_of(points: float | None, most: float) -> str:
    return "not marked yet" if points is None else f"{points:g} / {most:g}"


def _wrapped(*lines: str) -> str:
    return printable("\n".join(textwrap.fill(line, 90) for line in lines))
