"""Generate the stubs, the notebooks and the recorded examples from the solutions."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    pass


def run(args: Namespace) -> int:
    from pcakit.authoring.building import build
    from pcakit.model.course import find_course
    from pcakit.model.errors import UsageError

    course = find_course(args.course)
    if course.packaged:
        raise UsageError("there is no course here to build; make one with `pcakit init DIR`")
    written = [f"Wrote {path.relative_to(course.root)}" for path in build(course)]
    print("\n".join(written) or "Everything is up to date.")
    return 0
