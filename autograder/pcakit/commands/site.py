"""Write the course as a static web site, whose exercises are checked in the browser."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument(
        "--assignment",
        action="extend",
        nargs="+",
        metavar="NAME",
        help="publish only these assignments (default: all)",
    )
    parser.add_argument("--title", default="", help="default: the first lesson's title")


def run(args: Namespace) -> int:
    import shlex

    from pcakit.adapters.site.building import write_site
    from pcakit.model.course import find_course

    lessons = write_site(find_course(args.course), args.folder, args.assignment, args.title)
    for lesson in lessons:
        total = len(lesson.exercises)
        print(f"{lesson.name}: {total - len(lesson.needs)} of {total} exercises run in the browser")
        for exercise, libraries in lesson.needs.items():
            reason = f"needs {', '.join(libraries)}" if libraries else "its solution fails there"
            print(f"  {exercise} is left to the notebook: {reason}")
    print(f"The site is in {args.folder}. Put it on any web host, or look at it with:")
    print(f"  python3 -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(args.folder))}")
    return 0
