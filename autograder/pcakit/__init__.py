"""An engine for auto-graded Python courses. It knows nothing of the subject being taught."""
