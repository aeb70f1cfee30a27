"""Grade a file, a folder, nbgrader's submitted/ or a course site's zip."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pcakit.model.errors import UsageError


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", type=Path, metavar="PATH")
    add("--assignment", metavar="NAME", help="default: the one that the work answers")
    add("--out", type=Path, metavar="DIR", help="default: graded/PATH-ASSIGNMENT")
    add(
        "--sheet",
        type=Path,
        metavar="CSV",
        help="your Canvas or Moodle grade sheet, to fill in a copy of",
    )
    add("--column", metavar="TITLE", help="the sheet's column to fill, if that is not plain")
    add(
        "--times",
        type=Path,
        metavar="CSV",
        help="hand-in times, in the columns student and submitted",
    )
    add("--layout", metavar="NAME", help="default: told from the files' names")
    add("--groups", type=Path, metavar="FILE", help="who is in which group")
    add("--owner", action="append", default=[], metavar="FILE=STUDENT", help="whose a file is")
    add("--workers", type=int, metavar="N", help="default: one for each core")
    add("--scheduler", metavar="ADDRESS", help="grade on this Dask cluster")
    add("--unconfined", action="store_true", help="run student code with all of your own rights")


def run(args: Namespace) -> int:
    from functools import partial

    from pcakit.classroom.entries import open_entries
    from pcakit.classroom.grading import Engine, grade_class
    from pcakit.classroom.intake import take_in
    from pcakit.classroom.pool import Job, grade_locally, usable_cores
    from pcakit.classroom.sheets import read_sheet
    from pcakit.classroom.summary import render_summary
    from pcakit.classroom.times import add_times, read_times
    from pcakit.model.course import find_course
    from pcakit.model.secret import course_secret

    if args.workers is not None and args.workers < 1:
        raise UsageError("--workers must be 1 or more")
    course = find_course(args.course, never_in=args.path)
    if args.assignment:
        course.assignment(args.assignment)
    with open_entries(args.path, course.config.limits, skip=args.out or Path("graded")) as entries:
        sheet = read_sheet(args.sheet, args.column, args.groups) if args.sheet else None
        intake = take_in(
            entries,
            course.config,
            args.path,
            assignment=args.assignment,
            layout=args.layout,
            roster=sheet.roster if sheet else None,
            owners=args.owner,
        )
        if not course.has_hidden(intake.assignment):
            raise UsageError(
                f"{course.root} has no solution or no hidden graders for {intake.assignment}"
            )
        column = sheet.grade_column(intake.assignment) if sheet else None
        if sheet and not args.times and course.assignment(intake.assignment).deadline:
            add_times(intake, sheet.times(intake))
        strangers = add_times(intake, read_times(args.times)) if args.times else []
        notices = (
            [f"These times fit no single student: {', '.join(strangers)}."] if strangers else []
        )

        out = args.out or Path("graded", f"{args.path.resolve().stem}-{intake.assignment}")
        confined = not args.unconfined and (bool(args.scheduler) or _can_confine())
        job = Job(course, intake.assignment, course_secret(course), confined, (args.path, out))
        engine: Engine = partial(
            grade_locally, workers=min(args.workers or usable_cores(), len(intake.handins))
        )
        if args.scheduler:
            from pcakit.classroom.cluster import grade_on_cluster

            engine = partial(grade_on_cluster, address=args.scheduler)
        summary = grade_class(job, intake, out, engine, column, intake.notices + notices)
    print(render_summary(intake.assignment, summary, out))
    return 0


def _can_confine() -> bool:
    """Returns False only if the instructor agrees to go on without."""
    from pcakit.sandboxes.confinement import unavailable

    reason = unavailable()
    if reason is None:
        return True
    problem = f"student code cannot be confined here: {reason}"
    if sys.stdin.isatty():
        print(f"Warning: {problem}.\nIt could read the solutions, and read or change your files.")
        print("Run it anyway? [y/N] ", end="", flush=True)
        if sys.stdin.readline().strip().lower() in ("y", "yes"):
            return False
    raise UsageError(f"{problem}; pass --unconfined to run it with your own rights")
