"""A due date can be set in course_config.py and in the formgrader. The later change rules."""

import json
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from nbgrader import api

from pcakit.model.deadlines import Deadline
from pcakit.model.layout import CONFIG_FILE

_RECORD = ".pcakit-due.json"  # the config's date for each assignment, when we last looked


def settle_due_date(
    book: api.Gradebook, root: Path, name: str, deadline: Deadline | None
) -> tuple[Deadline | None, list[str]]:
    """The deadline that applies, and a remark wherever the two dates differed."""
    path = root / _RECORD
    record = json.loads(path.read_bytes()) if path.exists() else {}
    assignment = book.find_assignment(name)
    theirs = assignment.duedate  # nbgrader keeps times in UTC, with no zone
    ours = deadline.due_for().replace(tzinfo=None) if deadline else None
    config_is_unchanged, we_set_theirs = (record.get(name) == str(due) for due in (ours, theirs))
    remarks = []
    if deadline and theirs not in (ours, None) and config_is_unchanged:
        remarks.append(
            f"{name} is due at {theirs} UTC, as set in nbgrader. That rules over {CONFIG_FILE}'s "
            f"{ours} UTC until you change the date there."
        )
        deadline = _moved(deadline, theirs.replace(tzinfo=UTC))
    elif theirs != ours and (deadline or we_set_theirs):
        assignment.duedate = ours
        book.db.commit()
        if ours and (theirs or name in record):
            remarks.append(
                f"{name} is now due at {ours} UTC: the Deadline in {CONFIG_FILE} rules over "
                f"nbgrader's {f'{theirs} UTC' if theirs else 'empty due date'}."
            )
    if not config_is_unchanged:
        path.write_text(json.dumps(record | {name: str(ours)}))
    return deadline, remarks


def _moved(deadline: Deadline, due: datetime) -> Deadline:
    """An extension that the new date has overtaken must not count against its student."""
    later = {s: own for s, own in deadline.extensions.items() if deadline.due_for(s) > due}
    return replace(deadline, due=due.astimezone(deadline.tzinfo), extensions=later)
