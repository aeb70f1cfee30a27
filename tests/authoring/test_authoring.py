"""Follows docs/authoring.md, with its own code blocks, in a fresh course."""

import re
import shlex

from support import ROOT, pcakit

# A paragraph, and the fenced block that follows it.
STEP = re.compile(r"((?:^.+\n)+)\n^(`{3,})(\w+)\n((?s:.*?))^\2$", re.MULTILINE)


def follow_the_guide(course):
    ran = []
    for words, _, language, code in STEP.findall((ROOT / "docs/authoring.md").read_text()):
        if language == "sh":
            ran += [pcakit(*shlex.split(line)[1:], cwd=course) for line in code.splitlines()]
            continue
        target = course / re.search(r"`([\w/]+(?:\.\w+|/))`", words)[1]
        for path in sorted(target.glob("*.py")) if target.is_dir() else [target]:
            text = path.read_text() if path.exists() else ""
            if path.name == "course_config.py":
                path.write_text(text.replace("exercises={", "exercises={" + code, 1))
            else:
                path.write_text(f"{text}\n\n{code}")
    return ran


def test_the_guide_adds_an_exercise(own_course):
    stubs = own_course / "assignments/from_scratch.py"
    old_stubs = stubs.read_text()

    build, verify = follow_the_guide(own_course)
    assert build.returncode == 0, build.stderr
    assert verify.returncode == 0, verify.stdout + verify.stderr
    assert not (own_course / "autograder/pcakit").exists()
    assert "def total_variance" in stubs.read_text()
    assert "ddof" not in stubs.read_text()
    assert "def total_variance" in stubs.with_suffix(".ipynb").read_text()
    [kept] = (own_course / ".pcakit/replaced").glob("*from_scratch.py")
    assert kept.read_text() == old_stubs

    attempt = "def total_variance(X):\n    return sum(X.std(axis=0))\n"
    stubs.write_text(attempt)
    assert "Your code adds up standard deviations." in pcakit("check", stubs, cwd=own_course).stdout
    assert "Each column has a variance." in pcakit("hint", "total_variance", cwd=own_course).stdout
    assert "holds someone's answers" in pcakit("build", cwd=own_course).stderr
    assert stubs.read_text() == attempt
