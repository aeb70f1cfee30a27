"""Write the students' copy, which has no solution and no hidden grader."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument(
        "--assignment",
        action="append",
        metavar="NAME",
        help="may be repeated, and adds to those already in DIR (default: all of them)",
    )


def run(args: Namespace) -> int:
    from pcakit.authoring.lessons import dropped_notes
    from pcakit.authoring.releasing import Release, already_released
    from pcakit.model.course import find_course

    course = find_course(args.course)
    earlier = already_released(course, args.folder)
    release = Release(course, args.assignment and [*earlier, *args.assignment])
    release.write(args.folder)
    for name in release.assignments:
        print(*(f"{note}\n" for note in dropped_notes(course, name)), sep="", end="")
    print(f"The students' copy is in {args.folder}, with {', '.join(release.assignments)}.")
    print("Its README.md tells them how to start, or how to update an earlier copy.")
    return 0
