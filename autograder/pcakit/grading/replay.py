"""A short cut for right answers, which gives the verdict that running each test would.

Every submission gets the same data, so a test makes the same calls of every right answer. These
are noted once, and then sent in one batch. A test's verdict follows from the replies alone, so
replies that have passed before, byte for byte, need not be judged again.
"""

import hashlib
from collections import deque

from pcakit.grading.run import ExerciseRun, TestRun


class Replay:
    def __init__(self, solution: ExerciseRun) -> None:
        """Notes the calls that each test makes of the solution."""
        self.requests: list[bytes] = []
        self.places: list[list[int]] = []  # for each test, where its calls are in `requests`
        self.passed: set[tuple[int, bytes]] = set()
        for test in solution.tests:
            earlier = {request: place for place, request in enumerate(self.requests)}
            before = len(solution.answer.requests)
            solution.run(test)
            self.places.append([])
            for request in solution.answer.requests[before:]:
                self.places[-1].append(earlier.get(request, len(self.requests)))
                self.requests += [] if request in earlier else [request]

    def passes(self, run: ExerciseRun) -> bool:
        """True only if the answer passes everything. Anything else needs a full run."""
        answer = run.answer
        replies = answer.call_all(self.requests)
        if replies is None:
            return False
        for number, (test, places) in enumerate(zip(run.tests, self.places, strict=True)):
            seen = number, b"".join(hashlib.blake2b(replies[p]).digest() for p in places)
            if seen in self.passed:
                run.runs.append(TestRun(test, None, []))
                continue
            answer.prefetched = deque((self.requests[p], replies[p]) for p in places)
            before, counted = len(answer.requests), len(run.runs)
            if run.run(test) or run.banned_calls or run.mutating_calls:
                return False
            as_noted = answer.requests[before:] == [self.requests[p] for p in places]
            if as_noted and places and len(run.runs) > counted:
                self.passed.add(seen)
        return run.kept_the_rules()
