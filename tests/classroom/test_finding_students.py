"""An instructor may call a student by any id, login or name that fits nobody else."""

from datetime import datetime

import pytest

from classroom.downloads import entries_of, files_of, intake_of, members_of
from pcakit.classroom.matching import match
from pcakit.classroom.times import add_times
from pcakit.model.errors import UsageError


def test_a_student_goes_by_every_key(gradebook):
    intake = intake_of(["amesada_101_9001_a.py", "bellbo_102_9002_a.py"], roster=gradebook())
    for key in ("101", "0101", "101.0", "ADA", "Ames, Ada", " ada  ames", "amesada"):
        assert intake.find(key).student == "101"
    noon = datetime(2027, 3, 1, 12)
    assert add_times(intake, {"Bo Bell": noon, "cy": noon}) == ["cy"]
    assert [handin.submitted for handin in intake.handins] == [None, noon]
    with pytest.raises(UsageError, match="different times"):
        add_times(intake, {"bo": noon, "102": noon.replace(hour=13)})


def test_a_shared_name_finds_nobody(roster_of):
    roster = roster_of([["Student", "ID"], ["Li, Bo", 1], ["Li, Bo", 2]])
    intake = intake_of(["libo_1_91_a.py"], roster=roster)
    assert intake.find("Li, Bo") is None
    with pytest.raises(UsageError, match="several"):
        intake.add("Li, Bo", entries_of(["a.py"]))


def test_work_that_came_by_mail(gradebook):
    intake = intake_of(["amesada_LATE_101_9001_a.py"], roster=gradebook())
    intake.add("cy", entries_of(["b.py"]))
    intake.add("Ada Ames", entries_of(["c.py"]))
    assert files_of(intake) == {"101": ["c.py"], "103": ["b.py"]}
    assert members_of(intake) == {"101": ["101"], "103": ["103"]}
    assert [account.status for account in intake.set_aside] == ["superseded"]
    with pytest.raises(UsageError, match="nobody's"):
        intake.add("zed", entries_of(["a.py"]))


def test_ids_that_differ_only_in_zeros_are_never_confused():
    assert match(["007", "7"], {"a": ["7"], "b": ["007"]}) == {"007": "b", "7": "a"}
    assert match(["007", "07"], {"a": ["7"]}) == {}
    assert match(["7"], {"a": ["7"], "b": ["7"]}) == {}
    assert match(["007", "7"], {"a": ["7"], "b": ["7"]}) == {}
