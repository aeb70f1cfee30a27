"""The screen of `check --watch`: how far the work has come, and its first unfinished exercise."""

import math
from dataclasses import dataclass

from pcakit.learner.checking import Checked
from pcakit.model.text import printable
from pcakit.render.terminal import render_exercises, title, wrap

_SAVE = "Save the file to check again."
_KEYS = _SAVE + "   h: hint   m: {more}   q: quit"
_CUT = "    ... (press m for the rest)"


@dataclass
class Screen:
    checked: Checked
    hint: str = ""
    whole: bool = False  # even if its top scrolls away

    def text(self, *, colour: bool) -> str:
        """All of it, for a pipe or a file."""
        return "\n".join([*self._top(), *self._verdict(colour), "", _SAVE])

    def fitted(self, columns: int, rows: int, *, colour: bool) -> str:
        """The details give way first, and from their end, so that the verdict stays in view."""

        def height(lines: list[str]) -> int:
            return sum(max(1, math.ceil(len(line) / columns)) for line in lines)

        top, verdict = self._top(), self._verdict(colour)
        hint = ["", *wrap(self.hint).split("\n")] if self.hint else []
        bottom = [*hint, "", _KEYS.format(more="less" if self.whole else "more")]
        room = rows - height(top + bottom)
        if not self.whole and height(verdict) > room:
            while len(verdict) > 1 and (height([*verdict, _CUT]) > room or not verdict[-1].strip()):
                verdict.pop()
            verdict.append(_CUT)
        return "\n".join(top + verdict + bottom)

    def _top(self) -> list[str]:
        result = self.checked.result
        passed = [exercise.status == "passed" for exercise in result.exercises.values()]
        bar = "".join("###" if is_passed else "---" for is_passed in passed)
        progress = [f"[{bar}] {sum(passed)} of {len(passed)} passed"] if passed else []
        return [title(self.checked.assignment, result), *progress, ""]

    def _verdict(self, colour: bool) -> list[str]:
        checked, result = self.checked, self.checked.result
        parts = [wrap(f"Not graded: {printable(result.reason)}")] if result.reason else []
        if name := checked.first_unfinished:
            heading, _, details = render_exercises(
                {name: result.exercises[name]}, colour=colour, evidence=True
            ).partition("\n")
            picture = checked.picture_notes([name])
            parts.append("\n".join(filter(None, [heading, *picture, details])))
        elif result.passed:
            remarked = {name: each for name, each in result.exercises.items() if each.findings}
            praise = "Every check passes." if checked.notes else "That is all of it. Well done!"
            parts += [praise, *map(wrap, checked.notes), render_exercises(remarked, colour=colour)]
        parts += [wrap(printable(note)) for note in result.notes]
        return "\n\n".join(filter(None, parts)).split("\n")
