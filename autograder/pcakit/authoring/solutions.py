"""Takes an assignment's solution file apart: what is shared, and what each exercise defines."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass

from pcakit.model.course import Course
from pcakit.model.errors import UsageError

_SOLUTION = re.compile(
    r"^([ \t]*)#+ ?BEGIN SOLUTION\b.*?^[ \t]*#+ ?END SOLUTION\b[^\n]*", re.MULTILINE | re.DOTALL
)
_FENCE = re.compile(r"^[ \t]*#+ ?(BEGIN|END) SOLUTION\b[^\n]*\n?", re.MULTILINE)
UNPAIRED = "### BEGIN SOLUTION and ### END SOLUTION must come in pairs"


@dataclass(frozen=True)
class SolutionParts:
    imports: str  # those that the file starts with
    helpers: str  # everything else that is no exercise
    answers: dict[str, str]  # each exercise's definition, with its fences
    dropped: dict[str, str]  # the same, for those that course_config.py no longer lists


def without_solutions(source: str) -> str:
    return _SOLUTION.sub(r"\1# YOUR CODE HERE\n\1raise NotImplementedError", source)


def has_unpaired_fence(source: str) -> bool:
    """`without_solutions` would leave the solution in such code."""
    return bool(_FENCE.search(without_solutions(source)))


def without_fences(source: str) -> str:
    return _FENCE.sub("", source).rstrip()


def solution_parts(course: Course, assignment: str, placed: Collection[str]) -> SolutionParts:
    """`placed` names the exercises that have a cell in the lesson."""
    path = course.solution(assignment)
    source = path.read_text(encoding="utf-8-sig")
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        raise UsageError(f"{path}, line {error.lineno}: {error.msg}") from None
    lines = source.split("\n")
    exercises = course.assignment(assignment).exercises
    imports: list[str] = []
    helpers: list[str] = []
    definitions, end = {}, 0
    for node in tree.body:
        start, end = end, node.end_lineno or end
        while end < len(lines) and lines[end].startswith((" ", "\t")):  # the closing fence
            end += 1
        text = "\n".join(lines[start:end])
        name = getattr(node, "name", "")
        if name in exercises or name in placed:
            definitions[name] = text.strip()
        elif isinstance(node, ast.Import | ast.ImportFrom) and not helpers:
            imports.append(text)
        elif not (node is tree.body[0] and ast.get_docstring(tree)):
            helpers.append(text)
    for name in exercises:
        if name not in definitions:
            raise UsageError(f"{path} does not define the exercise {name}")
        stub = without_solutions(definitions[name])
        if stub == definitions[name] or re.search("(BEGIN|END) SOLUTION", stub):
            raise UsageError(
                f"{path}: {name} needs ### BEGIN SOLUTION and ### END SOLUTION, in pairs"
            )
    if has_unpaired_fence("\n".join(helpers)):
        raise UsageError(f"{path}: outside the exercises, {UNPAIRED}")
    return SolutionParts(
        "\n".join(imports).strip(),
        "\n".join(helpers).strip(),
        {name: definitions[name] for name in exercises},
        {name: text for name, text in definitions.items() if name not in exercises},
    )


def still_needed(parts: SolutionParts, lesson_code: str) -> dict[str, str]:
    """The dropped exercises that the lesson or another answer uses. The rest stay private."""
    users = [lesson_code, parts.helpers, *parts.answers.values()]
    unused = dict(parts.dropped)
    for code in users:  # which grows, as a needed function may need another
        names = _names_in(code)
        users += [unused.pop(name) for name in list(unused) if name in names]
    return {name: text for name, text in parts.dropped.items() if name not in unused}


def _names_in(code: str) -> set[str]:
    try:
        return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    except SyntaxError:  # a lesson may use IPython's own syntax
        return set(re.findall(r"\w+", code))
