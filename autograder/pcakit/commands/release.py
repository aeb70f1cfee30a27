"""Write the students' copy, which has no solution and no hidden grader."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")


def run(args: Namespace) -> int:
    from pcakit.authoring.releasing import Release
    from pcakit.model.course import find_course

    Release(find_course(args.course)).write(args.folder)
    print(f"The students' copy is in {args.folder}. Its README.md tells them how to start.")
    return 0
