"""Write the course as a static web site, whose exercises are checked in the browser."""

from argparse import ArgumentParser, Namespace

from pcakit.commands._assignments import add_assignments, add_folder, take_folder


def configure(parser: ArgumentParser) -> None:
    add_folder(parser)
    add_assignments(parser, "publish only these (default: all of them)")
    parser.add_argument("--title", default="", help="default: the first lesson's title")


def run(args: Namespace) -> int:
    import shlex

    from pcakit.adapters.site.building import write_site
    from pcakit.model.course import find_course

    course = find_course(args.course)
    folder = take_folder(args, course.config.assignments)
    for lesson in write_site(course, folder, args.assignment, args.title):
        total = len(lesson.exercises)
        print(f"{lesson.name}: {total - len(lesson.needs)} of {total} exercises run in the browser")
        for exercise, libraries in lesson.needs.items():
            reason = f"needs {', '.join(libraries)}" if libraries else "its solution fails there"
            print(f"  {exercise} is left to the notebook: {reason}")
    print(f"The site is in {folder}. Put it on any web host, or look at it with:")
    print(f"  python3 -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(folder))}")
    return 0
