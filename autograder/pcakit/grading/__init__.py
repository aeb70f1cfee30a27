"""Runs the pytest graders on a submission, and produces its result."""
