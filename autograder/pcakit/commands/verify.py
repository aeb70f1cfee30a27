"""Prove the graders sound, after any change to the course."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--assignment", metavar="NAME", help="default: all of them")
    parser.add_argument(
        "--seeds", type=int, default=1, metavar="N", help="sets of hidden data to try"
    )


def run(args: Namespace) -> int:
    from pcakit.authoring.verifying import Proof
    from pcakit.model.course import find_course
    from pcakit.model.errors import UsageError
    from pcakit.model.text import one_line

    if args.seeds < 1:
        raise UsageError("--seeds must be 1 or more")
    course = find_course(args.course)
    problems = 0
    for name in [args.assignment] if args.assignment else course.config.assignments:
        proof, before = Proof(course, name), problems
        for problem in proof.problems(range(args.seeds)):
            problems += 1
            print(f"✗ {name}: {one_line(problem)}", flush=True)
        if problems == before:
            ways = sum(len(mistake.variants) for mistake in proof.mistakes)
            print(
                f"✓ {name}: stubs score 0, {len(proof.right_answers)} right answers pass, "
                f"{len(proof.mistakes)} mistakes written {ways} ways are named; seeds: {args.seeds}"
            )
    return 1 if problems else 0
