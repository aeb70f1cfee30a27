"""Prove the graders sound, after any change to the course."""

from argparse import ArgumentParser, Namespace

from pcakit.commands._assignments import add_assignments


def configure(parser: ArgumentParser) -> None:
    add_assignments(parser)
    parser.add_argument(
        "--seeds", type=int, default=1, metavar="N", help="sets of hidden data to try (default: 1)"
    )


def run(args: Namespace) -> int:
    from pcakit.authoring.building import chosen
    from pcakit.authoring.verifying import verify
    from pcakit.model.course import find_course
    from pcakit.model.errors import UsageError
    from pcakit.model.text import one_line
    from pcakit.render.terminal import for_console

    if args.seeds < 1:
        raise UsageError("--seeds must be 1 or more")
    course = find_course(args.course)
    signs, failed = {"problem": "✗", "remark": "·", "sound": "✓"}, False
    for name in chosen(course, args.assignment):
        for kind, text in verify(course, name, range(args.seeds)):
            failed |= kind == "problem"
            print(for_console(f"{signs[kind]} {name}: {one_line(text)}"), flush=True)
    return 1 if failed else 0
