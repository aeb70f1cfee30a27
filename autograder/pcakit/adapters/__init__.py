"""Other grading systems, served by the same graders and the same result record."""
