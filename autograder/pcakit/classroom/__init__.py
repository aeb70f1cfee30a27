"""Grades a whole class: from a folder or a download, to marks, feedback and a report."""
