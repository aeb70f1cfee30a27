"""Make an nbgrader course root, update one, or join one that you already have."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")


def run(args: Namespace) -> int:
    from importlib.util import find_spec

    from pcakit.model.course import find_course
    from pcakit.model.errors import UsageError

    found = find_spec("nbgrader")
    if not (found and found.origin):  # a mere folder of that name has no origin
        raise UsageError(
            'nbgrader is not installed. In your clone of pcakit, run: pip install ".[nbgrader]"'
        )
    from pcakit.adapters.nbgrader.joining import join

    course = find_course(args.course)
    for remark in join(course, args.folder):
        print(remark)
    first = next(iter(course.config.assignments))
    print(f"The course is ready for nbgrader. In {args.folder.resolve()}, the next step is:")
    print(f"  nbgrader generate_assignment --force {first}")
    return 0
