"""Generate the stubs, the notebooks and the recorded examples from the solutions."""

from argparse import ArgumentParser, Namespace

from pcakit.commands._assignments import add_assignments


def configure(parser: ArgumentParser) -> None:
    add_assignments(parser)


def run(args: Namespace) -> int:
    from pcakit.authoring.building import build, chosen
    from pcakit.authoring.lessons import dropped_notes
    from pcakit.model.course import find_course
    from pcakit.model.errors import UsageError

    course = find_course(args.course)
    if course.packaged:
        raise UsageError("there is no course here to build; make one with `pcakit init DIR`")
    names = chosen(course, args.assignment)
    written = [f"Wrote {path.relative_to(course.root)}" for path in build(course, names)]
    notes = [note for name in names for note in dropped_notes(course, name)]
    print(*notes, *written or ["Everything is up to date."], sep="\n")
    return 0
