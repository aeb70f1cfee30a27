"""Runs a course inside nbgrader, which keeps the gradebook, the exchange and manual marking."""
