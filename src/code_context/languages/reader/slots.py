"""The places where a value meets the type that is wanted of it: an argument, a result, an assignment.

Facts leave them out, since they would double a file's expressions. The few files that a change calls into question are
read again, by `slots.py` in the language's folder: QUERY captures nodes as `@slot`, and `slots_in` reads one.
"""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from code_context.languages import facts as f
from code_context.languages.language import Dialect, Language
from code_context.languages.reader.parse import prepared, read_file
from code_context.languages.reader.reader import Reader

# Each value in a captured node, with an expression for a value of the type that is wanted there.
SlotReader = Callable[[Reader, Node], Iterable[tuple[Node, int]]]


class FilledSlot(NamedTuple):
    line: int
    value: int  # Expressions of the facts that come with it.
    wanted: int


def read_slots(language: Language, dialect: Dialect, source: bytes) -> tuple[f.Facts, list[FilledSlot]]:
    module = import_module(f"{language.package}.slots")
    slots_in: SlotReader = module.slots_in
    query = tree_sitter.Query(prepared(language, dialect)[0], module.QUERY)
    slots: list[FilledSlot] = []

    def read(reader: Reader, root: Node) -> None:
        for node in tree_sitter.QueryCursor(query).captures(root).get("slot", ()):
            for value, wanted in slots_in(reader, node):
                slots.append(FilledSlot(value.start_point[0] + 1, reader.read(value), wanted))

    facts = read_file(language, dialect, source, read_more=read)[0]
    return facts, sorted(slots)
