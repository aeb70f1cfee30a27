"""The graders that students never receive, and the known mistakes."""
