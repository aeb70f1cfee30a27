"""Generate the stubs, the notebooks and the recorded examples from the solutions."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--assignment", metavar="NAME", help="default: all of them")


def run(args: Namespace) -> int:
    from pcakit.authoring.building import build
    from pcakit.authoring.lessons import dropped_notes
    from pcakit.model.course import find_course
    from pcakit.model.errors import UsageError

    course = find_course(args.course)
    if course.packaged:
        raise UsageError("there is no course here to build; make one with `pcakit init DIR`")
    names = [args.assignment] if args.assignment else list(course.config.assignments)
    written = [f"Wrote {path.relative_to(course.root)}" for path in build(course, names)]
    notes = [note for name in names for note in dropped_notes(course, name)]
    print(*notes, *written or ["Everything is up to date."], sep="\n")
    return 0
