"""Build the autograder zip for a Gradescope assignment."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("zip", type=Path, metavar="ZIP")
    parser.add_argument("--assignment", required=True, metavar="NAME")


def run(args: Namespace) -> int:
    from pcakit.adapters.gradescope.packing import write_zip
    from pcakit.model.course import find_course

    course = find_course(args.course)
    write_zip(course, args.assignment, args.zip)
    settings = course.assignment(args.assignment)
    print(
        f"Upload {args.zip} as the autograder, worth {settings.points:g} points. "
        "It holds the solutions."
    )
    if settings.written_points:
        print(f"Enable manual grading for the {settings.written_points:g} written points.")
    return 0
