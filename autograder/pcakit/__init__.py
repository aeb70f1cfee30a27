"""An engine for auto-graded Python courses. It knows nothing of the subject being taught."""

__version__ = "0.2.0"
