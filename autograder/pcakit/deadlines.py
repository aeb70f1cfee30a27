"""Deadlines, extensions and the late policy."""


class Deadline:
    pass
