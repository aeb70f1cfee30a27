"""The course, its settings, results and scoring. It imports no other layer."""
