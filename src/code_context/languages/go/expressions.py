"""Go's expressions and types."""

from tree_sitter import Node

from code_context.languages import facts as f
from code_context.languages.reader import forms
from code_context.languages.reader.expressions import Arguments, children, text
from code_context.languages.reader.forms import each, first_child
from code_context.languages.reader.reader import Callee, Form, Reader
from code_context.languages.reader.scopes import Lazy

_NAMED_TYPES = ("type_identifier", "qualified_type")
_ONE_VALUE = frozenset({"string", "int", "int32", "int64", "float64", "byte", "rune", "len", "make", "new", "append"})


def bare_type(node: Node | None) -> Node | None:
    """`T` in `*T[K]`."""
    while node is not None and node.type in ("pointer_type", "generic_type", "parenthesized_type"):
        node = first_child(node)
    return node


def _call(reader: Reader, node: Node) -> tuple[Lazy, Arguments]:
    callee = node.child_by_field_name("function")
    arguments = forms.arguments(node.child_by_field_name("arguments"), ("variadic_argument",))
    only = arguments.positional[0] if len(arguments.positional) == 1 else None
    if isinstance(only, Node) and only.type == "call_expression":  # It may give several values.
        arguments.open |= text(only.child_by_field_name("function")) not in _ONE_VALUE
    if callee is not None and callee.type == "index_expression":  # `f[T](…)`, or a table of functions.
        callee = callee.child_by_field_name("operand")
    return callee, arguments


def _literal(reader: Reader, node: Node) -> tuple[Lazy, Arguments]:
    named = bare_type(node.child_by_field_name("type"))
    return named if named is not None and named.type in _NAMED_TYPES else None, Arguments(open=True)


def _result(reader: Reader, node: Node) -> int:
    callee, arguments = reader.call(node)
    function = node.child_by_field_name("function")
    if function is not None and arguments.positional and function.text in (b"new", b"make", b"append"):
        return reader.instance(arguments.positional[0])
    if function is not None and function.type == "index_expression":
        stated = [function.child_by_field_name("index")]
        return reader.first(
            reader.result(reader.read(function)), reader.result(reader.apply(callee, stated), arguments)
        )
    return reader.result(reader.apply(callee, children(node.child_by_field_name("type_arguments"))), arguments)


def _conversion(reader: Reader, node: Node) -> int:
    """The grammar cannot tell `T[K](x)` from a call of a generic function."""
    target = reader.read(node.child_by_field_name("type"))
    return reader.first(reader.result(reader.call(node)[0] and target), reader.instance(target))


def _converted(reader: Reader, node: Node) -> tuple[Lazy, Arguments]:
    target = node.child_by_field_name("type")
    return bare_type(target) if target is not None and target.type == "generic_type" else None, Arguments(open=True)


def _unary(reader: Reader, node: Node) -> int:
    operand = reader.read(node.child_by_field_name("operand"))
    return reader.attribute(operand, f.ELEMENT) if text(node.child_by_field_name("operator")) == "<-" else operand


def _generic_type(reader: Reader, node: Node) -> int:
    return reader.apply(forms.inner(reader, node), children(node.child_by_field_name("type_arguments")))


CALLS: dict[str, Callee] = {
    "call_expression": _call,
    "composite_literal": _literal,
    "type_conversion_expression": _converted,
}
FORMS: dict[str, Form] = {
    **each("identifier type_identifier package_identifier", Reader.name),
    "selector_expression": forms.member("operand", "field"),
    "qualified_type": forms.member("package", "name"),
    "call_expression": _result,
    "type_conversion_expression": _conversion,
    **each("composite_literal type_assertion_expression", forms.cast("type")),
    "unary_expression": _unary,
    "binary_expression": forms.field("left"),
    "index_expression": forms.element("operand"),
    "slice_expression": forms.field("operand"),
    "generic_type": _generic_type,
    **each("slice_type array_type implicit_length_array_type", forms.container("Slice", "element")),
    "map_type": forms.container("Map", "key", "value"),
    "channel_type": forms.container("Channel", "value"),
    **each("parenthesized_expression parenthesized_type pointer_type type_elem type_constraint", forms.inner),
    **each("func_literal function_type struct_type interface_type", forms.definition),
    **each(
        "nil true false iota int_literal float_literal interpreted_string_literal raw_string_literal", forms.nothing
    ),
}
