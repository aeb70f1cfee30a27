"""Downloads and sheets, built in memory."""

import csv
import io
from functools import cache, partial
from pathlib import Path

from pcakit.classroom.entries import Entry
from pcakit.classroom.intake import take_in
from pcakit.model.course import load_course
from support import ROOT

PEOPLE = [("Ames, Ada", 101, "ada"), ("Bell, Bo", 102, "bo"), ("Cole, Cy", 103, "cy")]


@cache
def config():
    return load_course(ROOT).config


def entries_of(files):
    """`files` is a list of names, or their contents by name."""
    given = files if isinstance(files, dict) else dict.fromkeys(files, "")
    contents = {n: text.encode() if isinstance(text, str) else text for n, text in given.items()}
    return [Entry(n, len(data), partial(io.BytesIO, data)) for n, data in sorted(contents.items())]


def intake_of(files, source="class.zip", **options):
    options.setdefault("assignment", "from_scratch")
    return take_in(entries_of(files), config(), Path(source), **options)


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def rows_of(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig", "replace")), delimiter=delimiter))


def files_of(intake):
    return {handin.student: sorted(handin.entries) for handin in intake.handins}


def members_of(intake):
    return {handin.student: [p.id for p in handin.members] for handin in intake.handins}
