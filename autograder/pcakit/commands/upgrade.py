"""Bring a course folder up to this version of pcakit, keeping your edits and answers."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    pass


def run(args: Namespace) -> int:
    from pcakit import __version__
    from pcakit.authoring.originals import supplied_course
    from pcakit.authoring.upgrading import Upgrade
    from pcakit.model.course import find_course
    from pcakit.model.errors import UsageError

    course = find_course(args.course)
    if course.root == supplied_course():
        raise UsageError(f"{course.root} is pcakit's own copy; go to your course, or pass --course")
    upgrade = Upgrade(course)
    for line in upgrade.run():
        print(line, flush=True)
    print(f"The course is at version {__version__}.")
    if upgrade.needs_attention:
        print("See to the lines marked with !, then run `pcakit build` and `pcakit verify`.")
    return 0
