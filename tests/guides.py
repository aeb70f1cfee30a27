"""Follows a page of the docs, with the page's own code blocks."""

import re
import shlex
import textwrap

# A paragraph, and the fenced block that follows it.
_STEP = re.compile(r"((?:^[^`\n].*\n|^`[^`].*\n)*)\n^(`{3,})(\w+)\n((?s:.*?))^\2$", re.MULTILINE)


def steps_of(page):
    """Each is a file and its text, or None and commands."""
    return [
        (None if language == "sh" else re.search(r"`(\w+/[\w/.]+|\w+\.py)`", words)[1], code)
        for words, _, language, code in _STEP.findall(page)
    ]


def follow(steps, course, run):
    printed = ""
    for name, code in steps:
        if name is None:
            printed += "".join(
                run(*shlex.split(line)[1:], cwd=course) for line in code.splitlines()
            )
            continue
        path = course / name
        if name == "course_config.py":  # the block replaces the entry that starts as it does
            entry = rf"(?ms)^( +){re.escape(code.splitlines()[0])}$.*?^\1\),\n"
            code, count = re.subn(entry, textwrap.indent(code, " " * 8), path.read_text())
            assert count == 1
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(code)
    return printed
