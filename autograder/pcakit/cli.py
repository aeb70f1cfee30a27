"""The command line."""

import argparse
import gc
import importlib
import os
import sys
from pathlib import Path

import pcakit
from pcakit.model.errors import UsageError

# The order in which `--help` lists them. Every module of `commands` is a command.
_ORDER = "init check hint update grade new build verify release site nbgrader gradescope upgrade"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> None:  # type: ignore[override]
        raise UsageError(f"{message} (see {self.prog} --help)")


def _parser(argv: list[str]) -> argparse.ArgumentParser:
    parser = _Parser(prog="pcakit", description="An auto-graded course, and the tools to teach it.")
    course_help = "the course's folder (default: the nearest above here, or the packaged one)"
    parser.add_argument("--course", type=Path, metavar="DIR", help=course_help)
    parser.add_argument("--version", action="version", version=f"pcakit {pcakit.__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in _commands(argv):
        module = importlib.import_module(f"pcakit.commands.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.configure(command)
        command.add_argument(
            "--course", type=Path, metavar="DIR", default=argparse.SUPPRESS, help=course_help
        )
        command.set_defaults(run=module.run)
    return parser


def _commands(argv: list[str]) -> list[str]:
    """The one that the line starts with, so that no other is loaded. Or else all, for `--help`."""
    present = sorted(path.stem for path in (Path(__file__).parent / "commands").glob("[a-z]*.py"))
    if argv and argv[0] in present:
        return argv[:1]
    return sorted(present, key=[*_ORDER.split(), *present].index)


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    try:
        args = _parser(argv).parse_args(argv)
        return args.run(args)
    except UsageError as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except KeyboardInterrupt:
        return 130
    from pcakit.model.text import one_line

    print(f"pcakit: {one_line(problem)}", file=sys.stderr)
    return 2


def run() -> None:
    """The `pcakit` program."""
    # Our matrices are small, so a pool of threads costs more to start than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["MPLBACKEND"] = "Agg"  # no command shows a window, and one may not be possible
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    # Imports make many objects and little garbage, so by default much time goes on looking for it.
    gc.set_threshold(50_000)
    status = main()
    gc.freeze()  # and as much again on the way out
    sys.exit(status)
