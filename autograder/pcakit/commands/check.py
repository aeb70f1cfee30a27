"""Check your answers with the public graders."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "what",
        nargs="*",
        metavar="FILE|NAME",
        help="a file, an assignment or exercises (default: the assignments that you have started)",
    )
    parser.add_argument("--assignment", metavar="NAME", help="default: the one that FILE answers")
    parser.add_argument("--all", action="store_true", help="add the hidden graders, where present")
    parser.add_argument("--watch", action="store_true", help="check again on every save")


def run(args: Namespace) -> int:
    from pcakit.learner.checking import Target, open_checker, own_files, understand
    from pcakit.model.course import find_course

    course = find_course(args.course)
    with open_checker(course, hidden=args.all) as checker:
        targets = understand(course, args.what, args.assignment)
        if args.watch:
            from pcakit.learner.watching import watch

            others = [] if args.what or args.assignment else course.config.assignments
            watch(checker, [Target(n, own_files(course, n)) for n in others] + targets, targets[-1])
            return 0
        reports = [checker.report(target) for target in targets]
        print("\n\n".join(report.text() for report in reports))
    if any(report.result.status == "grader_error" for report in reports):
        return 2
    return 0 if all(report.result.passed for report in reports) else 1
