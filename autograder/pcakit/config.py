"""The names that `course_config.py` is written in."""

from pcakit.model.deadlines import Deadline, LatePolicy
from pcakit.model.settings import Assignment, Config, Exercise, Library, Limits

__all__ = ["Assignment", "Config", "Deadline", "Exercise", "LatePolicy", "Library", "Limits"]
