"""Has a wrong answer searched in its own process, and puts the lines found into its result."""

import linecache
import math
from dataclasses import replace

from pcakit.diagnosis.beside.investigation import Brief, investigate
from pcakit.diagnosis.beside.search import Known
from pcakit.diagnosis.beside.trials import Case
from pcakit.diagnosis.clues import shape_of
from pcakit.diagnosis.evidence import Failure
from pcakit.diagnosis.examples import Recorded, RecordedMistake
from pcakit.diagnosis.excerpts import Sources
from pcakit.diagnosis.merging import merge, read_clues
from pcakit.diagnosis.named import lesson_sizes, recorded_mistake
from pcakit.execution.answer import AnswerProxy
from pcakit.model.results import ExerciseResult, Finding
from pcakit.reading.programs import Work


def with_lines(
    result: ExerciseResult, failure: Failure, brief: Brief, answer: AnswerProxy, work: Work
) -> ExerciseResult:
    """`answer` is in a worker that has seen no hidden data."""

    def text(filename: str) -> str:
        # Only a notebook's own live code comes without its sources.
        sources = answer.load.sources
        return sources[filename] if sources else "".join(linecache.getlines(filename))

    clues = read_clues(answer.beside(investigate, brief), Sources(text, work.locate))
    recorded = failure.trials.recorded
    known = [_as_second_finding(mistake, recorded) for mistake in recorded.mistakes]
    shown = recorded.probes[brief.wrong[0].number :] if brief.wrong else []
    call = failure.trials.outcomes.get(shown[0]) if shown else failure.call
    findings = merge(result.findings, clues, known, call.error if call else None)
    return replace(result, findings=findings)


def _as_second_finding(mistake: RecordedMistake, recorded: Recorded) -> Finding:
    words = recorded_mistake(mistake)
    # The words for an edge case say that all else is right, and a convention's speak of marks.
    is_edge = any(example.reveals == mistake.id for example in recorded.probes)
    message = f"Once that is mended, this remains. {words.message}" if is_edge else words.message
    return Finding(message, "" if mistake.convention else words.advice, mistake.id)


def brief_on(result: ExerciseResult, failure: Failure) -> Brief | None:
    """None if no public call shows the fault."""
    trials, recorded = failure.trials, failure.trials.recorded
    numbers: dict[str | None, int] = {m.id: n for n, m in enumerate(recorded.mistakes)}
    cases = {
        e: Case(n, e.args, e.driver, e.expected, e.role == "plain", numbers.get(e.reveals))
        for n, e in enumerate(recorded.probes)
    }
    timed_out = result.status == "timeout"
    tried = [] if timed_out else [example for example in cases if example in trials.outcomes]
    shown = failure.named[0].example if failure.named else None
    failed = [example for example in tried if not trials.is_right_on(example)]
    failed.sort(key=lambda example: example is not shown)
    wrong, call = [cases[e] for e in failed], trials.outcome(failed[0]) if failed else failure.call
    if not wrong and call and not call.kwargs:
        # One small number is too easily hit by luck, and a fingerprint is not a result.
        size = math.prod(shape_of(failure.expected) or ())
        is_telling = size > 1 and not (recorded.fingerprint or call.driver)
        expected = failure.expected if is_telling else None
        wrong = [Case(len(cases), call.args, call.driver, expected, False)]
    mutating = failure.mutating
    if not (wrong or mutating or timed_out):
        return None
    return Brief(
        cases=list(cases.values()),
        wrong=wrong,
        raises=bool(call and call.error),
        timed_out=timed_out,
        mutating=Case(0, mutating.args, mutating.driver, None, False) if mutating else None,
        fingerprint=recorded.fingerprint,
        known=[
            Known(number, mistake.convention, behaviour)
            for number, mistake in enumerate(recorded.mistakes)
            for behaviour in (mistake.behaviours if failed else ())
        ],
        draws=bool(recorded.with_role("figure")),
        reads_outside=result.mistake == "ignores-argument",
        numbers=lesson_sizes(recorded) if result.mistake == "fixed-size" else set(),
    )
