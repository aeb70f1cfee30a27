"""Show the next of an exercise's three hints."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "exercise", nargs="?", metavar="EXERCISE", help="default: the first that does not pass yet"
    )


def run(args: Namespace) -> int:
    from pcakit.learner.hints import NOTHING_TO_HINT, next_hint
    from pcakit.learner.names import owners
    from pcakit.model.course import find_course
    from pcakit.render.terminal import wrap

    course, name = find_course(args.course), args.exercise
    if not name or (name in course.config.assignments and not owners(course.config, name)):
        from pcakit.learner.checking import next_exercise

        name = next_exercise(course, name)
    print(wrap(next_hint(course, name) if name else NOTHING_TO_HINT))
    return 0
