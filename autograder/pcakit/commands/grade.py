"""Grade a file, a folder, nbgrader's submitted/ or a course site's zip."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from pcakit.model.errors import UsageError

# The output folder remembers these, so that a rerun without them gives the same marks.
_LASTING = ("assignment", "sheet", "column", "times", "groups", "layout", "owner")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", type=Path, metavar="PATH")
    add("--assignment", metavar="NAME", help="default: the one that the work answers")
    add("--out", type=Path, metavar="DIR", help="default: graded/PATH-ASSIGNMENT")
    add("--sheet", type=Path, metavar="FILE", help="Canvas's or Moodle's sheet, to fill a copy of")
    add("--column", metavar="TITLE", help="the sheet's column to fill, if that is not plain")
    add("--times", type=Path, metavar="FILE", help="hand-in times: the columns student, submitted")
    add("--groups", type=Path, metavar="FILE", help="who is in which group; needs --sheet")
    add(
        "--layout",
        metavar="NAME",
        help="canvas, moodle, blackboard, brightspace, nbgrader, student or folder/student "
        "(default: told from the names)",
    )
    add(
        "--owner",
        action="append",
        metavar="FILE=STUDENT",
        help="whose a file of the download is, where its name leaves that open",
    )
    add(
        "--add",
        action="append",
        default=[],
        type=_student_and_file,
        metavar="STUDENT=FILE",
        help="grade this file for that student from now on, such as one sent by e-mail",
    )
    add(
        "--forget",
        action="append",
        default=[],
        choices=_LASTING,
        metavar="OPTION",
        help=f"stop using what an earlier run was given: {', '.join(_LASTING)}",
    )
    add("--replace-class", action="store_true", help="drop the students who are not in PATH")
    add("--workers", type=int, metavar="N", help="default: one for each core")
    add("--scheduler", metavar="ADDRESS", help="grade on this Dask cluster")
    add("--unconfined", action="store_true", help="run student code with all of your own rights")


def _student_and_file(text: str) -> tuple[str, Path]:
    student, _, file = text.partition("=")
    if not (student.strip() and file):
        raise ArgumentTypeError(f"write STUDENT=FILE, not {text!r}")
    return student.strip(), Path(file).expanduser()


def run(args: Namespace) -> int:
    from functools import partial

    from pcakit.classroom.grading import Engine, grade_what_changed
    from pcakit.classroom.inputs import Request, open_inputs
    from pcakit.classroom.outputs import ignore_in_git
    from pcakit.classroom.pool import Job, grade_locally, usable_cores
    from pcakit.classroom.publishing import Publisher, entered_marks
    from pcakit.classroom.staging import staged
    from pcakit.classroom.store import open_store
    from pcakit.classroom.summary import render_summary, what_is_remembered, what_is_understood
    from pcakit.model.course import find_course
    from pcakit.model.secret import course_secret

    if args.workers is not None and args.workers < 1:
        raise UsageError("--workers must be 1 or more")
    course = find_course(args.course, never_in=args.path)
    if args.assignment:
        course.assignment(args.assignment)
    options = {name: value for name in _LASTING if (value := getattr(args, name))}
    request = Request(args.path, args.out, options, args.forget, args.add, args.replace_class)
    with open_inputs(course, request) as inputs:
        intake, out = inputs.intake, inputs.out
        confined = not args.unconfined and (bool(args.scheduler) or _can_confine())
        private = (args.path, out, *inputs.files.values(), *(file for _, file in args.add))
        job = Job(course, intake.assignment, course_secret(course, out), confined, private)
        engine: Engine = partial(
            grade_locally, workers=min(args.workers or usable_cores(), len(intake.handins))
        )
        if args.scheduler:
            from pcakit.classroom.cluster import grade_on_cluster

            engine = partial(grade_on_cluster, address=args.scheduler)
        with open_store(out) as store:
            ignore_in_git(out)
            entered_marks(job, inputs, store)  # a file that cannot be read stops the run now
            understood = what_is_understood(inputs, confined=confined)
            print("\n".join(understood + what_is_remembered(inputs)), flush=True)
            try:
                graded = grade_what_changed(job, intake.handins, store, engine)
            except KeyboardInterrupt:
                print("Stopped. What is graded so far is kept: run the same command to go on.")
                raise
            with staged(out, store) as staging:
                published = Publisher(job, inputs, graded, staging).publish(understood)
    print(render_summary(intake.assignment, published, graded.regraded, out))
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
