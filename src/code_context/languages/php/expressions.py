"""PHP's expressions and types."""

from tree_sitter import Node

from code_context.languages import facts as f
from code_context.languages.reader import forms
from code_context.languages.reader.expressions import Arguments, children, text
from code_context.languages.reader.forms import child, each, first_child
from code_context.languages.reader.reader import Callee, Form, Reader
from code_context.languages.reader.scopes import Lazy


def _name(reader: Reader, node: Node) -> int:
    name = text(node).lower()
    if name == "parent":
        return reader.super(node)
    return reader.class_of(reader.this(node)) if name in ("self", "static") else reader.name(node)


def _qualified(reader: Reader, node: Node) -> int:
    head, *rest, _ = text(node).split("\\")
    scope = reader.look_up(head, node.start_byte) if head else reader.make(f.NAMESPACE)
    for part in rest:
        scope = reader.attribute(scope, part)
    return reader.member(scope, children(node)[-1])


def _variable(reader: Reader, node: Node) -> int:
    return reader.this(node) if node.text == b"$this" else reader.look_up(text(node), node.start_byte)


def _member(reader: Reader, node: Node) -> int:
    name = node.child_by_field_name("name") or children(node)[-1]
    if node.type == "scoped_property_access_expression":
        name = first_child(name) or name
    receiver = reader.read(first_child(node))
    if name.text == b"class":
        return receiver
    return reader.member(receiver, name) if name.type == "name" else f.UNKNOWN


def _arguments(node: Node) -> Arguments:
    given = children(child(node, "arguments"))
    names = [text(argument.child_by_field_name("name")) for argument in given]
    positional = [first_child(argument) for argument, name in zip(given, names, strict=True) if not name]
    return Arguments(positional, ",".join(filter(None, names)), any(text(each).startswith("...") for each in given))


def _method_call(reader: Reader, node: Node) -> tuple[Lazy, Arguments]:
    return lambda: _member(reader, node), _arguments(node)


CALLS: dict[str, Callee] = {
    **each(
        "function_call_expression object_creation_expression", lambda _, node: (first_child(node), _arguments(node))
    ),
    **each("member_call_expression nullsafe_member_call_expression scoped_call_expression", _method_call),
}
FORMS: dict[str, Form] = {
    **each("name relative_scope", _name),
    "qualified_name": _qualified,
    "variable_name": _variable,
    **each("member_access_expression nullsafe_member_access_expression", _member),
    **each("class_constant_access_expression scoped_property_access_expression", _member),
    **dict.fromkeys(CALLS, forms.result),
    "assignment_expression": forms.field("right"),
    "conditional_expression": forms.either_field("body", "alternative"),
    "binary_expression": lambda reader, node: forms.either(reader, node) if child(node, "??") else f.NOTHING,
    **each("union_type intersection_type type_list", forms.either),
    **each("named_type optional_type parenthesized_expression clone_expression", forms.inner),
    **each("anonymous_function arrow_function anonymous_class", forms.definition),
    **each("primitive_type null boolean string encapsed_string integer array_creation_expression", forms.nothing),
}
