"""A student's result with what the class adds to it: a name, a time and a late penalty."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from pcakit.classroom.handin import Handin
from pcakit.model.deadlines import Deadline
from pcakit.model.results import SubmissionResult, to_json
from pcakit.model.scoring import late_penalty


@dataclass(frozen=True)
class Mark:
    result: SubmissionResult
    name: str
    page: str  # the feedback page, within the output folder
    submitted: datetime | None
    late_share: float
    late_unknown: bool  # the course site says late, but not by how much

    @property
    def student(self) -> str:
        return self.result.student

    @property
    def label(self) -> str:
        return f"{self.name} ({self.student})" if self.name else self.student

    @property
    def late_penalty(self) -> float:
        return late_penalty(self.result.score, self.late_share)

    @property
    def score(self) -> float | None:
        raw = self.result.score
        return None if raw is None else max(round(raw - self.late_penalty, 6), 0)

    def to_json(self) -> dict[str, Any]:
        return to_json(self.result) | {
            "name": self.name,
            "score": self.score,
            "raw_score": self.result.score,
            "late_penalty": self.late_penalty,
            "submitted": self.submitted and self.submitted.isoformat(),
            "feedback": self.page,
        }


def mark(result: SubmissionResult, handin: Handin, deadline: Deadline | None, page: str) -> Mark:
    submitted, share = handin.submitted, 0.0
    if deadline and submitted:
        submitted = submitted.replace(tzinfo=submitted.tzinfo or deadline.tzinfo).astimezone(UTC)
        share = deadline.penalty(submitted, handin.student, handin.name)
    return Mark(
        result,
        handin.name,
        page,
        submitted,
        share,
        handin.flagged_late and not (deadline and submitted),
    )
