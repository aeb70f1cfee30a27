"""Check your answers with the public graders."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="default: the assignments that you have started",
    )
    parser.add_argument("--assignment", metavar="NAME", help="default: the one that FILE answers")
    parser.add_argument("--all", action="store_true", help="add the hidden graders, where present")
    parser.add_argument("--watch", action="store_true", help="check again on every save")


def run(args: Namespace) -> int:
    from pcakit.learner.checking import open_checker, own_files, what_to_check
    from pcakit.model.course import find_course
    from pcakit.render.terminal import render, use_colour

    course = find_course(args.course)
    with open_checker(course, hidden=args.all) as checker:
        targets = what_to_check(course, args.file, args.assignment)
        if args.watch:
            from pcakit.learner.watching import watch

            names = [] if args.file or args.assignment else course.config.assignments
            watch(
                checker, {name: own_files(course, name) for name in names} | targets, [*targets][-1]
            )
        results = {name: checker.check(name, paths) for name, paths in targets.items()}
        print(
            "\n\n".join(
                render(
                    name,
                    result,
                    colour=use_colour(),
                    scores=args.all and course.has_hidden(name),
                    evidence=args.all,
                )
                for name, result in results.items()
            )
        )
    if any(result.status == "grader_error" for result in results.values()):
        return 2
    return 0 if all(result.passed for result in results.values()) else 1
