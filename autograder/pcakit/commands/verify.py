"""Prove the graders sound, after any change to the course."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--assignment", metavar="NAME", help="default: all of them")
    parser.add_argument(
        "--seeds", type=int, default=1, metavar="N", help="sets of hidden data to try"
    )


def run(args: Namespace) -> int:
    from pcakit.authoring.verifying import verify
    from pcakit.model.course import find_course
    from pcakit.model.errors import UsageError
    from pcakit.model.text import one_line

    if args.seeds < 1:
        raise UsageError("--seeds must be 1 or more")
    course = find_course(args.course)
    if args.assignment:
        course.assignment(args.assignment)
    signs, failed = {"problem": "✗", "remark": "·", "sound": "✓"}, False
    for name in [args.assignment] if args.assignment else course.config.assignments:
        for kind, text in verify(course, name, range(args.seeds)):
            failed |= kind == "problem"
            print(f"{signs[kind]} {name}: {one_line(text)}", flush=True)
    return 1 if failed else 0
