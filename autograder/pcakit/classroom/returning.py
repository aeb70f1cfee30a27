"""feedback.zip, in the layout that Canvas or Moodle takes back in one upload."""

import io
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

from pcakit.classroom.handin import Handin
from pcakit.classroom.intake import Intake
from pcakit.classroom.marks import Mark
from pcakit.classroom.staging import Staging, digest_of
from pcakit.classroom.store import digest
from pcakit.render.feedback import Feedback

ZIP = "feedback.zip"


def _zipped(page: bytes) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(zipfile.ZipInfo("feedback.html"), page)
    return content.getvalue()


# Canvas shows a returned file under the name of the student's own, so it must be of that kind.
# The feedback and the page come as functions, so that only the one that is needed is made.
_BY_SUFFIX: dict[str, Callable[[Callable[[], Feedback], Callable[[], bytes]], bytes]] = {
    ".html": lambda feedback, page: page(),
    ".ipynb": lambda feedback, page: feedback().as_notebook().encode(),
    ".py": lambda feedback, page: feedback().as_script().encode(),
    ".txt": lambda feedback, page: feedback().as_text().encode(),
    ".zip": lambda feedback, page: _zipped(page()),
}


def add_feedback_zip(
    staging: Staging, intake: Intake, marks: list[Mark], feedback: Callable[[Mark], Feedback]
) -> list[Mark]:
    """Needs the feedback pages to be staged. Returns the students that the zip cannot reach."""
    if intake.layout not in ("Canvas", "Moodle"):
        return []
    names = [_names(handin, mark) for handin, mark in zip(intake.handins, marks, strict=True)]
    key = digest(names, [staging.digests[mark.feedback] for mark in marks])
    if (present := digest_of(staging.out / ZIP)) and present == staging.store.cached(ZIP, key):
        staging.digests[ZIP] = present
    else:
        draft = staging.new_draft()
        with zipfile.ZipFile(draft, "w") as archive:
            for mark, own in zip(marks, names, strict=True):
                for name in own:
                    page = partial(staging.read, mark.feedback)
                    content = _BY_SUFFIX[_suffix(name)](partial(feedback, mark), page)
                    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
        staging.add_draft(ZIP, draft)
        staging.store.cache(ZIP, key, staging.digests[ZIP])
    return [mark for mark, own in zip(marks, names, strict=True) if not own]


def _names(handin: Handin, mark: Mark) -> list[str]:
    if handin.feedback_folders:
        return [f"{folder}/feedback.html" for folder in handin.feedback_folders]
    usable = [u for u in handin.uploads if u.attachment and _suffix(u.file) in _BY_SUFFIX]
    usable.sort(key=lambda upload: upload.file != mark.result.file)
    return [f"{upload.prefix}_{upload.attachment}_{upload.file}" for upload in usable[:1]]


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()
