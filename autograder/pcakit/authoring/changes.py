"""Decides what an upgrade does with each file, from its original, its owner's and the new one."""

import ast
import builtins
import re
import symtable
import tomllib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from pcakit.authoring import three_way
from pcakit.learner.updating.bundle import Files


@dataclass(frozen=True)
class Change:
    content: bytes | None  # None removes the file
    merged: bool = False  # with its owner's edits
    conflict: str = ""  # what the owner must look at
    other: bytes = field(default=b"", repr=False)  # the version to compare with


def plan_changes(original: Files, owners: Files, new: Files) -> dict[Path, Change]:
    """Has an entry only for a file that the new version changes, and its owner has not deleted."""
    deleted_folders = _folders(original) - _folders(owners)
    changes = {}
    for path in sorted(original.keys() | new.keys()):
        was, mine, theirs = (_unix_line_ends(files.get(path)) for files in (original, owners, new))
        is_deleted = mine is None and (was is not None or deleted_folders & {*path.parents})
        if theirs in (was, mine) or is_deleted:
            continue
        if mine == was:
            changes[path] = Change(new.get(path))
        elif theirs is None:
            why = "you edited it, so it is kept, though the new version has no such file"
            changes[path] = Change(owners[path], conflict=why)
        elif was is None:
            why = "yours is kept, though the new version has a file of this name"
            changes[path] = Change(owners[path], conflict=why, other=new[path])
        else:
            changes[path] = _merge(path, was, owners[path], theirs)
    return changes


def _folders(files: Files) -> set[Path]:
    return {folder for path in files for folder in path.parents}


def _unix_line_ends(content: bytes | None) -> bytes | None:
    """git and editors on Windows change line ends, which is no edit."""
    return content if content is None or b"\0" in content else content.replace(b"\r\n", b"\n")


def _merge(path: Path, original: bytes, owners: bytes, new: bytes) -> Change:
    kept = "yours is kept as it was, as the new version's changes do not fit with your edits"
    try:
        was, mine, theirs = (
            data.decode("utf-8-sig").replace("\r\n", "\n") for data in (original, owners, new)
        )
    except UnicodeDecodeError:
        return Change(owners, conflict=kept, other=new)
    merged = three_way.merge(was, mine, theirs)
    marked = merged.marked.encode()
    if not _is_faithful(*(_Outline(path, text) for text in (was, mine, theirs, merged.text))):
        return Change(owners, conflict=kept, other=marked)
    if merged.is_clean:
        return Change(merged.text.encode(), merged=True)
    why = "merged, but where you and the new version changed the same lines, yours are kept"
    return Change(merged.text.encode(), merged=True, conflict=why, other=marked)


class _Outline:
    """What a merge by lines can get wrong without noticing."""

    def __init__(self, path: Path, text: str) -> None:
        self.parts: list[str] = []  # definitions and their decorators, or a lesson's exercises
        self.faults: set[str] = set()
        try:
            if path.suffix == ".py":
                compile(text, path.name, "exec", dont_inherit=True)
                self.faults |= _undefined_names(text)
                for node in ast.parse(text).body:
                    if isinstance(node, ast.FunctionDef | ast.ClassDef):
                        marks = ["", *map(ast.unparse, node.decorator_list)]
                        self.parts += [f"{node.name} {mark}" for mark in marks]
            elif path.suffix == ".toml":
                self.parts += tomllib.loads(text)
            elif path.suffix == ".md":
                self.parts += re.findall(r"(?m)^# (setup|exercise: \w+)$", text)
                if len(re.findall("(?m)^```", text)) % 2:
                    self.faults.add("an unclosed code cell")
        except (SyntaxError, ValueError):
            self.faults.add("cannot be read")
        self.faults |= {f"{part} twice" for part, count in Counter(self.parts).items() if count > 1}


def _is_faithful(original: _Outline, owners: _Outline, new: _Outline, merged: _Outline) -> bool:
    """Whether the merge adds no fault, and has the parts that the owner chose."""
    was, mine, theirs, result = (set(each.parts) for each in (original, owners, new, merged))
    return (
        merged.faults <= owners.faults | new.faults
        and (mine - was) | (mine & theirs) <= result
        and result.isdisjoint(was - mine)
    )


def _undefined_names(source: str) -> set[str]:
    scopes = [symtable.symtable(source, "", "exec")]
    defined = {symbol.get_name() for symbol in scopes[0].get_symbols() if symbol.is_local()}
    for scope in scopes:  # which grows
        scopes += scope.get_children()
    used = {s.get_name() for scope in scopes for s in scope.get_symbols() if s.is_global()}
    return used - defined - vars(builtins).keys()
