"""Searches files, and any archives in them, for what students must never receive."""

import ast
import html
import io
import json
import re
import zipfile

from pcakit.authoring import lessons
from pcakit.model.secret import course_secret

_FENCED = re.compile(r"BEGIN SOLUTION\n(.*?)#+ ?END SOLUTION", re.DOTALL)
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_SHORTEST = 25  # characters; anything shorter is in innocent code too


def squeezed(text):
    return "".join(text.split())


def secrets_of(course):
    """By a name for the report, each private text without its white space."""
    private = {"the secret": course_secret(course)}
    for name in course.config.assignments:
        for number, body in enumerate(_FENCED.findall(course.solution(name).read_text())):
            private[f"solution {number} of {name}"] = body
        for number, cell in enumerate(lessons.lesson_cells(course, name)):
            if cell.role == "written":
                private[f"model answer {number} of {name}"] = cell.source
    for path in (course.root / "autograder/hidden").rglob("*.py"):
        source = path.read_text()
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                where = f"{path.name}:{node.lineno}"
                private[f"hidden code at {where}"] = ast.get_source_segment(source, node)
    private = {name: squeezed(text) for name, text in private.items()}
    return {name: text for name, text in private.items() if len(text) >= _SHORTEST}


def leaks_in(folder, private):
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert files, f"nothing to search in {folder}"
    found = set()
    for path in files:
        for text in _texts(path.name, path.read_bytes()):
            found |= {name for name, secret in private.items() if secret in text}
    return found


def _texts(name, data):
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.namelist():
                yield from _texts(member, archive.read(member))
        return
    text = data.decode(errors="replace")
    yield squeezed(text)
    if name.endswith((".ipynb", ".json")):
        yield squeezed("".join(map(json.loads, _JSON_STRING.findall(text))))  # even if cut short
    if name.endswith(".html"):  # highlighting puts tags between a line's words
        yield squeezed(html.unescape(re.sub(r"<[^>]*>", "", text)))
