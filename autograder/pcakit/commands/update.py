"""Take a corrected or later release into your copy of the course. Your answers are kept."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "release",
        nargs="?",
        type=Path,
        metavar="RELEASE",
        help="its folder, a zip of that, or its pcakit.pyz (default: the pcakit.pyz being run)",
    )
    parser.add_argument(
        "--into",
        type=Path,
        metavar="PATH",
        help="your copy's folder, or one notebook or script (default: the folder that you are in)",
    )


def run(args: Namespace) -> int:
    from pcakit.learner.updating.folder import Update, read_release
    from pcakit.model.errors import UsageError
    from pcakit.model.layout import CONFIG_FILE

    program = Path(sys.argv[0])
    if not args.release and program.suffix != ".pyz":
        raise UsageError("name the new release: pcakit update RELEASE")
    update = Update(read_release(args.release or program))
    above = (Path(*[".."] * depth) for depth in range(len(Path.cwd().parts)))
    target = args.into or next((f for f in above if (f / CONFIG_FILE).is_file()), Path.cwd())
    lines = list(update.document(target) if target.is_file() else update.folder(target))
    print("\n".join(lines) or f"The lessons in {target.resolve()} needed no change.")
    if update.unfinished:
        return 1
    done = "" if target.is_file() else "Everything is up to date. "
    print(f"{done}If a notebook is open, close it unsaved and restart its kernel.")
    return 0
