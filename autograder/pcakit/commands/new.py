"""Add a small working assignment to the course, to start your own from."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as week_4")


def run(args: Namespace) -> int:
    from pcakit.authoring.starting import add_assignment
    from pcakit.model.course import find_course
    from pcakit.model.errors import UsageError
    from pcakit.model.layout import CONFIG_FILE

    course = find_course(args.course)
    if course.packaged:
        raise UsageError("there is no course here to add to; make one with `pcakit init DIR`")
    for path in add_assignment(course, args.name):
        print(f"Wrote {path.as_posix()}")
    print(f"Added {args.name} to {CONFIG_FILE}")
    print(
        f"Edit its solution, lesson and graders. Then run `pcakit build --assignment {args.name}`"
    )
    print(f"and `pcakit verify --assignment {args.name}`.")
    return 0
