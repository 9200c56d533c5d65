"""Values that plainly cannot go where they stand: as an argument, a result, an operand or the value of a variable."""

from collections.abc import Iterator

from tree_sitter import Node

from code_context.impact.breaks.comparison import Comparison
from code_context.impact.breaks.model import Break
from code_context.impact.breaks.suspects import Suspects
from code_context.impact.breaks.wrong_keys import check_keys
from code_context.languages.typecheck import Mismatch, Source, TypeRules


def find(sides: Comparison) -> Iterator[Break]:
    """Keys are checked along with them, so that each file is open only once."""
    return Suspects(sides).breaks([_check, check_keys])


def _check(rules: TypeRules, source: Source, node: Node) -> Iterator[Mismatch]:
    if node.type in rules.types:
        yield from rules.types[node.type](source, node)
