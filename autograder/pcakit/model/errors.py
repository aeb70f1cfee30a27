"""The errors that people read."""


class UsageError(Exception):
    """Something the user can put right. The command line prints it as one line and exits 2."""


class Ungradable(Exception):
    """A submission that cannot be read at all. It gets no score, which is not a zero."""


class WorkerFault(Exception):
    """Student code could not be given a fair run. That is never the student's doing."""
