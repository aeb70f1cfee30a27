"""Copy the whole course, solutions included, into a folder of your own."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")


def run(args: Namespace) -> int:
    from pcakit.authoring.copying import copy_course
    from pcakit.model.course import find_course

    course = find_course(args.course)
    copy_course(course, args.folder)
    first = next(iter(course.config.assignments))
    print(f"The course is in {args.folder}. Go there, and start with assignments/{first}.ipynb,")
    print(f"or edit assignments/{first}.py with `pcakit check --watch` running.")
    print("To teach with it, edit course_config.py, or add an assignment with `pcakit new NAME`.")
    return 0
