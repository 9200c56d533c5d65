"""What Svelte adds to its scripts: `$store`, and variables that `$:` declares."""

from msgspec.structs import replace
from tree_sitter import Node

from code_context.languages import facts as f
from code_context.languages.reader.expressions import text
from code_context.languages.reader.forms import each, first_child
from code_context.languages.reader.reader import Reader
from code_context.languages.typescript import components
from code_context.languages.typescript.patterns import bound_names
from code_context.languages.typescript.syntax import SYNTAX as TYPESCRIPT

_KEEP_THEIR_VALUE = ("$state", "$state.raw", "$derived", "$bindable")


def _reactive(reader: Reader, node: Node) -> None:
    assignment = first_child(node.child_by_field_name("body"))
    if assignment is not None and assignment.type == "parenthesized_expression":
        assignment = first_child(assignment)
    if text(node.child_by_field_name("label")) != "$" or not assignment or assignment.type != "assignment_expression":
        return
    value = assignment.child_by_field_name("right")
    for name, part in bound_names(reader, assignment.child_by_field_name("left"), value):
        if not text(name).startswith("$"):
            reader.declare(name, node, part, flags=0)


def _name(reader: Reader, node: Node) -> int:
    name = text(node)
    if not name.startswith("$") or name in reader.language.builtins or not reader.is_free(node):
        return reader.name(node)
    if name in (reader.scopes.file.members or ()):
        return reader.name(node)
    reader.use("references", reader.look_up(name[1:], node.start_byte), node, name[1:])
    return f.UNKNOWN  # What the store holds.


def _result(reader: Reader, node: Node) -> int:
    callee = node.child_by_field_name("function")
    if callee is None or not reader.source.startswith(b"$", callee.start_byte) or text(callee) not in _KEEP_THEIR_VALUE:
        return TYPESCRIPT.forms[node.type](reader, node)
    stated = first_child(node.child_by_field_name("type_arguments"))
    return reader.instance(stated) if stated else reader.read(first_child(node.child_by_field_name("arguments")))


SYNTAX = replace(
    TYPESCRIPT,
    describe=components.describe,
    declarations={**TYPESCRIPT.declarations, "program": components.declare_component, "labeled_statement": _reactive},
    calls=components.CALLS,
    forms={**TYPESCRIPT.forms, **each("identifier shorthand_property_identifier", _name), "call_expression": _result},
)
