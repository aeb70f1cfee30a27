"""Write the students' copy, which has no solution and no hidden grader."""

from argparse import ArgumentParser, Namespace

from pcakit.commands._assignments import add_assignments, add_folder, take_folder


def configure(parser: ArgumentParser) -> None:
    add_folder(parser)
    add_assignments(parser, "these join those already in DIR (default: all of them)")


def run(args: Namespace) -> int:
    from pcakit.authoring.lessons import dropped_notes
    from pcakit.authoring.releasing import Release, already_released, refuse_unsafe
    from pcakit.model.course import find_course

    course = find_course(args.course)
    folder = take_folder(args, course.config.assignments)
    refuse_unsafe(course, folder)  # now, as making a release takes seconds
    earlier = already_released(course, folder) if args.assignment else []
    release = Release(course, [*earlier, *args.assignment])
    release.write(folder)
    for name in release.assignments:
        for note in dropped_notes(course, name):
            print(note)
    print(f"The students' copy is in {folder}, with {', '.join(release.assignments)}.")
    print("Its README.md tells them how to start, or how to update an earlier copy.")
    return 0
