"""Go's values that cannot go where they stand, the keys of its struct literals, and names declared twice."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from code_context.languages.go import declarations, types
from code_context.languages.go.checks import Checks
from code_context.languages.go.expressions import bare_type
from code_context.languages.go.types import fits, type_of, underlying, written
from code_context.languages.reader.expressions import children, text
from code_context.languages.reader.forms import child, first_child
from code_context.languages.typecheck import (
    Keys,
    Mismatch,
    Place,
    Slot,
    Source,
    Type,
    TypeRules,
    argument_role,
    enclosing,
    quoted,
    remembered,
    wrong_type,
)
from code_context.text import count


def _check(
    source: Source, value: Node, wanted: Type | None, name: str, role: str = "", origin: Place | None = None
) -> Iterator[Mismatch]:
    given = type_of(source, value) if wanted else None
    if wanted and given and not fits(given, wanted):
        yield wrong_type(value, given, Slot(wanted, name, role or f"`{name}`", origin))


def _name_in(node: Node | None) -> str:
    """The last name in a target or a callee."""
    while node is not None and node.named_child_count:
        inner = node.child_by_field_name("field") or node.child_by_field_name("function")
        node = inner or first_child(node)
    return text(node) if node is not None and node.type.endswith("identifier") else "value"


def _call(source: Source, node: Node) -> Iterator[Mismatch]:
    arguments = children(node.child_by_field_name("arguments"))
    yield from _called_value(source, node, arguments)
    yield from _appended(source, node, arguments)
    place = types.callee(source, node) if arguments else None
    if place is None or arguments[-1].type == "variadic_argument":
        return
    name, declared = _name_in(node), place.node.child_by_field_name("parameters")
    parameters = types.listed(place.source, declared)
    if child(declared, "variadic_parameter_declaration"):
        parameters[-1:] *= len(arguments) - len(parameters) + 1
    elif len(arguments) == 1:
        yield from _counted(source, arguments[0], len(parameters))
    if len(parameters) == len(arguments):  # A wrong number of arguments is another kind of break.
        for position, (argument, (parameter, wanted)) in enumerate(zip(arguments, parameters, strict=True)):
            yield from _check(source, argument, wanted, name, argument_role(parameter, position, name), place)


def _appended(source: Source, call: Node, arguments: list[Node]) -> Iterator[Mismatch]:
    function = call.child_by_field_name("function")
    if text(function) != "append" or len(arguments) < 2 or not source.is_library(function):
        return
    whole = underlying(type_of(source, arguments[0]))
    if whole and whole.kind == "slice" and arguments[-1].type != "variadic_argument":
        name = _name_in(arguments[0])
        for value in arguments[1:]:
            yield from _check(source, value, whole.parts[0], name, f"an element of `{name}`")


def _range(source: Source, node: Node) -> Iterator[Mismatch]:
    value = node.child_by_field_name("right")
    given = type_of(source, value)
    own = underlying(given)
    if own and own.kind == "pointer":
        own = underlying(own.parts[0])
    if value and given and own and own.kind == "struct":
        name = _name_in(value)
        yield Mismatch(
            value, name, f"`{name}` is {quoted(given)}, which `range` cannot take", source.value_place(value)
        )


def _called_value(source: Source, call: Node, arguments: list[Node]) -> Iterator[Mismatch]:
    """A call of a variable or a field. The graph judges those of functions."""
    function = call.child_by_field_name("function")
    place = source.value_place(function)
    value = type_of(source, function) if place and place.kind not in ("function", "method") else None
    own, name = underlying(value), _name_in(call)
    if value is None or own is None:
        return
    if own.kind != "function":
        yield Mismatch(call, name, f"`{name}` is {quoted(value)}, not a function", place)
        return
    taken = own.parts[0]
    may_spread = len(arguments) == 1 and arguments[0].type == "call_expression"
    if taken and "..." not in taken.shown and not may_spread and len(arguments) != len(taken.parts):
        reason = f"`{name}` takes {count(len(taken.parts), 'argument')}, but gets {len(arguments)}"
        yield Mismatch(call, name, reason, place)


def _counted(source: Source, value: Node, wanted: int) -> Iterator[Mismatch]:
    given = types.results(source, value)
    if given is not None and len(given) != wanted:
        name, verb = _name_in(value), "is" if wanted == 1 else "are"
        reason = f"`{name}` returns {count(len(given), 'value')} where {wanted} {verb} taken"
        yield Mismatch(value, name, reason, types.callee(source, value))


def _return(source: Source, node: Node) -> Iterator[Mismatch]:
    function, values = enclosing(node, types.FUNCTIONS), children(first_child(node))
    if function is None:
        return
    results = types.listed(source, function.child_by_field_name("result"))
    name = text(function.child_by_field_name("name")) or "func"
    if len(values) == 1 and values[0].type == "call_expression":
        yield from _counted(source, values[0], len(results))
        yield from _spread(source, values[0], [(f"the result of `{name}`", wanted) for _, wanted in results])
    elif len(values) != len(results) and (values or not results[0][0]):  # Named results may be left unsaid.
        yield Mismatch(node, name, f"`{name}` has {count(len(results), 'result')}, but returns {len(values)} here")
    if len(values) == len(results):
        for value, (_, wanted) in zip(values, results, strict=True):
            yield from _check(source, value, wanted, name, f"the result of `{name}`")


def _spread(source: Source, call: Node, targets: list[tuple[str, Type | None]]) -> Iterator[Mismatch]:
    """A call whose several results go to as many places."""
    given = types.results(source, call) or []
    if len(given) == len(targets) > 1:
        for type_, (role, wanted) in zip(given, targets, strict=True):
            if type_ and wanted and not fits(type_, wanted):
                yield wrong_type(call, type_, Slot(wanted, _name_in(call), role, types.callee(source, call)))


def _declaration(source: Source, node: Node) -> Iterator[Mismatch]:
    names = node.children_by_field_name("name") or children(node.child_by_field_name("left"))
    names = [name for name in names if name.is_named]
    values = children(node.child_by_field_name("value") or node.child_by_field_name("right"))
    for value in values:
        yield from _counted(source, value, len(names) if len(values) == 1 else 1)
    if len(names) == len(values) and (stated := written(source, node.child_by_field_name("type"))):
        for name, value in zip(names, values, strict=True):
            yield from _check(source, value, stated, _name_in(name))


def _assignment(source: Source, node: Node) -> Iterator[Mismatch]:
    if text(node.child_by_field_name("operator")) in types.SHIFTS:
        return
    yield from _declaration(source, node)
    targets, values = children(node.child_by_field_name("left")), children(node.child_by_field_name("right"))
    if len(targets) == len(values):
        for target, value in zip(targets, values, strict=True):
            origin = source.value_place(target) if target.type == "selector_expression" else None
            yield from _check(source, value, type_of(source, target), _name_in(target), origin=origin)
    elif len(values) == 1:
        yield from _spread(source, values[0], [(f"`{_name_in(each)}`", type_of(source, each)) for each in targets])


def _binary(source: Source, node: Node) -> Iterator[Mismatch]:
    operator = text(node.child_by_field_name("operator"))
    sides = [node.child_by_field_name("left"), node.child_by_field_name("right")]
    left = None if operator in types.SHIFTS else type_of(source, sides[0])
    right = type_of(source, sides[1]) if left else None
    if not left or not right:
        return
    if left.kind in ("nil", "constant"):
        left, right, sides = right, left, sides[::-1]
    if not fits(right, left) and (right.kind in ("nil", "constant") or not fits(left, right)):
        name = _name_in(sides[0])
        reason = f"`{name}` is {quoted(left)}, which `{operator}` cannot take with {quoted(right)}"
        yield Mismatch(node, name, reason, source.value_place(sides[0]))


def _unary(source: Source, node: Node) -> Iterator[Mismatch]:
    operand = node.child_by_field_name("operand")
    given = type_of(source, operand) if text(node.child_by_field_name("operator")) == "*" else None
    if given and (own := underlying(given)) and own.kind != "pointer":
        name = _name_in(operand)
        yield Mismatch(node, name, f"`{name}` is {quoted(given)}, not a pointer", source.value_place(operand))


def _condition(source: Source, node: Node) -> Iterator[Mismatch]:
    condition = node.child_by_field_name("condition")
    if condition is not None and condition.type != "binary_expression":
        yield from _counted(source, condition, 1)
        yield from _check(source, condition, Type("constant", "bool"), _name_in(condition), "a condition")


@remembered
def _literal_type(source: Source, body: Node) -> Type | None:
    """Inside a slice or a map, a literal may leave out its type."""
    holder = body.parent
    if holder is None:
        return None
    if holder.type == "composite_literal":
        return written(source, bare_type(holder.child_by_field_name("type")))
    entry = holder.parent
    is_key = entry is not None and entry.type == "keyed_element" and first_child(entry) == holder
    outer = underlying(_literal_type(source, enclosing(body, ("literal_value",))))
    if outer is None or outer.kind not in ("slice", "array", "map"):
        return None
    element = outer.parts[0 if is_key else -1]
    return element.parts[0] if element and element.kind == "pointer" else element


def _struct(source: Source, body: Node) -> tuple[Type, Place, dict[str, Node]] | None:
    type_ = _literal_type(source, body)
    own = underlying(type_)
    if type_ is None or own is None or own.kind != "struct" or own.place is None:
        return None
    return type_, own.place, types.fields(own.place.source, own.place.node) or {}


def _literal(source: Source, body: Node) -> Iterator[Mismatch]:
    entries = children(body)
    if not entries:
        return
    if struct := _struct(source, body):
        yield from _field_values(source, entries, *struct)
    elif (whole := underlying(_literal_type(source, body))) and whole.kind in ("slice", "array", "map"):
        for entry in entries:
            value = children(entry)[-1] if entry.type == "keyed_element" else entry
            yield from _check(source, value, whole.parts[-1], _name_in(value), f"an element of {quoted(whole)}")


def _field_values(
    source: Source, entries: list[Node], type_: Type, struct: Place, fields: dict[str, Node]
) -> Iterator[Mismatch]:
    if entries[0].type == "keyed_element":
        values = [(text(first_child(entry)), children(entry)[-1]) for entry in entries]
    elif "_" in fields:  # There may be several.
        return
    elif len(entries) == len(fields):
        values = list(zip(fields, entries, strict=True))
    else:
        reason = f"{quoted(type_)} has {count(len(fields), 'field')}, but the literal gives {len(entries)}"
        yield Mismatch(entries[0], type_.shown, reason, type_.place)
        return
    for name, value in values:
        declaration = fields.get(name)
        if declaration is not None and declaration.child_by_field_name("name"):
            wanted = written(struct.source, declaration.child_by_field_name("type"))
            yield from _check(source, value, wanted, name, origin=struct._replace(name=declaration))


def _keys(source: Source, body: Node) -> Keys | None:
    keys = [key for entry in children(body) if entry.type == "keyed_element" and (key := first_child(entry))]
    struct = _struct(source, body) if keys else None
    if struct is None:
        return None
    type_, _, fields = struct
    return Keys(body, type_.shown, {text(key): key for key in keys}, fields, (), type_.place)


def _clash(one: Place, other: Place) -> bool:
    if text(one.name) in ("init", "_") or any(enclosing(each.node, ("block",)) for each in (one, other)):
        return False
    if one.source is other.source:
        return one.kind != "field" or one.node.parent == other.node.parent
    first, second = (_build(each.source, each.source.root) for each in (one, other))
    if first is None or second is None or (first.is_program and second.is_program):  # Programs run one by one.
        return False
    return first.package == second.package and first.constraint == second.constraint


class _Build(NamedTuple):
    package: str
    constraint: str
    is_program: bool


@remembered
def _build(source: Source, root: Node) -> _Build | None:
    """None if no build holds the file."""
    checks, code = Checks(), text(root)
    constraint = checks.build_constraint(source.path, code)
    if "ignore" in constraint or not checks.is_built(source.path):
        return None
    return _Build(text(first_child(child(root, "package_clause"))), constraint, "\nfunc main()" in code)


RULES = TypeRules(
    types={
        "call_expression": _call,
        "return_statement": _return,
        "short_var_declaration": _declaration,
        "var_spec": _declaration,
        "assignment_statement": _assignment,
        "binary_expression": _binary,
        "unary_expression": _unary,
        "if_statement": _condition,
        "range_clause": _range,
        "literal_value": _literal,
    },
    keys={"literal_value": _keys},
    clash=_clash,
    form_of=declarations.form_of,
    relies_on_form=declarations.relies_on_form,
)
