"""`--assignment` for the commands that take several, as a list or by repeating the option."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from pathlib import Path

from pcakit.model.errors import UsageError


def add_assignments(parser: ArgumentParser, help: str = "default: all of them") -> None:
    parser.add_argument(
        "--assignment", action="extend", nargs="+", default=[], metavar="NAME", help=help
    )


def add_folder(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR").required = False  # see `take_folder`


def take_folder(args: Namespace, assignments: Collection[str]) -> Path:
    """`--assignment` takes every word after it, so a DIR that comes there is taken back."""
    if args.folder:
        return args.folder
    others = [word for word in args.assignment[1:] if word not in assignments]
    if len(others) != 1:
        raise UsageError(f"name the folder: pcakit {args.command} DIR [--assignment NAME ...]")
    args.assignment.remove(others[0])
    return Path(others[0])
