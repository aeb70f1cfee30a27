"""What compiled code refers to. Bytecode has Python's scoping rules already applied."""

import opcode
from collections.abc import Iterator
from types import CodeType

_READS = {"LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"}
_KINDS = {
    number: "reads" if name in _READS else "imports"
    for name, number in opcode.opmap.items()
    if name in _READS or name == "IMPORT_NAME"
}
_IMPORTS_BY_STRING = {"__import__", "import_module"}
_LOAD_GLOBAL = opcode.opmap["LOAD_GLOBAL"]


def nested(code: CodeType) -> Iterator[CodeType]:
    """`code`, and that of every function, class and comprehension inside it."""
    pending = [code]
    while pending:
        code = pending.pop()
        yield code
        pending += [constant for constant in code.co_consts if type(constant) is CodeType]


def references(code: CodeType) -> tuple[set[str], set[str]]:
    """The global names that `code` reads, and the modules that it imports."""
    names: dict[str, set[str]] = {"reads": set(), "imports": set()}
    for part in nested(code):
        raw, high = part.co_code, 0
        # `dis` gives the same, but takes longer than the rest of reading a notebook.
        for operation, low in zip(raw[::2], raw[1::2], strict=True):
            if operation in _KINDS:
                index = (high | low) >> (operation == _LOAD_GLOBAL)
                names[_KINDS[operation]].add(part.co_names[index])
            high = (high | low) << 8 if operation == opcode.EXTENDED_ARG else 0
        if not _IMPORTS_BY_STRING.isdisjoint(part.co_names):
            names["imports"].update(
                text
                for text in part.co_consts
                if type(text) is str and text.replace(".", "").isidentifier()
            )
    return names["reads"], names["imports"]
