"""Show the next of an exercise's three hints."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("exercise", metavar="FUNCTION")


def run(args: Namespace) -> int:
    from pcakit.learner.hints import next_hint
    from pcakit.model.course import find_course
    from pcakit.render.terminal import wrap

    print(wrap(next_hint(find_course(args.course), args.exercise)))
    return 0
