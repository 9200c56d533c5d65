"""Java's values that cannot go where they stand, and members declared twice."""

from collections.abc import Iterator

from tree_sitter import Node

from code_context.languages.java import declarations
from code_context.languages.java.exceptions import unhandled
from code_context.languages.java.types import BOOLEAN, COLLECTIONS, declared, erased, fits, type_of, written
from code_context.languages.reader.expressions import children, text
from code_context.languages.reader.forms import child, each, first_child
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
    remembered,
    wrong_type,
)
from code_context.text import count


def _check(
    source: Source, value: Node | None, wanted: Type | None, name: str, role: str = "", origin: Place | None = None
) -> Iterator[Mismatch]:
    given = type_of(source, value) if wanted else None
    if value and wanted and given and not fits(given, wanted):
        yield wrong_type(value, given, Slot(wanted, name, role or f"`{name}`", origin))


def _call(source: Source, node: Node) -> Iterator[Mismatch]:
    yield from unhandled(source, node)
    yield from _without_instance(source, node)
    yield from _arguments(source, node)
    yield from _of_abstract_type(source, node)


def _of_abstract_type(source: Source, node: Node) -> Iterator[Mismatch]:
    is_plain = node.type == "object_creation_expression" and not child(node, "class_body", ".")
    made = written(source, node.child_by_field_name("type")) if is_plain else None
    if made is None or made.place is None:
        return
    definition = made.place.node
    if definition.type == "interface_declaration" or child(child(definition, "modifiers"), "abstract"):
        yield Mismatch(node, erased(made), f"`{erased(made)}` is abstract, so it has no instances", made.place)


def _type_arguments(source: Source, node: Node) -> Iterator[Mismatch]:
    type_, given = written(source, first_child(node)), children(child(node, "type_arguments"))
    if type_ is None or type_.place is None or not given:
        return
    taken = children(type_.place.node.child_by_field_name("type_parameters"))
    if len(taken) != len(given):
        reason = f"`{type_.shown}` takes {count(len(taken), 'type argument')}, but gets {len(given)}"
        yield Mismatch(node, type_.shown, reason, type_.place)


def _loop(source: Source, node: Node) -> Iterator[Mismatch]:
    value, name = node.child_by_field_name("value"), text(node.child_by_field_name("name"))
    whole = type_of(source, value)
    item = (
        whole.parts[0] if whole and whole.parts and whole.kind == "library" and erased(whole) in COLLECTIONS else None
    )
    wanted = None if node.child_by_field_name("dimensions") else written(source, node.child_by_field_name("type"))
    if value and item and wanted and not fits(item, wanted):
        yield wrong_type(value, item, Slot(wanted, name, f"`{name}`"))


def _without_instance(source: Source, node: Node) -> Iterator[Mismatch]:
    receiver = node.child_by_field_name("object")
    owner = source.value_place(receiver) if receiver and receiver.type == "identifier" else None
    if owner is None or owner.kind != "class" or text(owner.name) != text(receiver) or child(node, "super"):
        return
    overloads = source.callees(node)
    are_plain = all(
        each.node.type == "method_declaration" and not each.source.words.has("lombok") for each in overloads
    )
    if overloads and are_plain and not any(child(child(each.node, "modifiers"), "static") for each in overloads):
        name = text(overloads[0].name)
        yield Mismatch(node, name, f"`{name}` is not static", overloads[0])


def _case(source: Source, label: Node) -> Keys | None:
    switch = enclosing(label, ("switch_expression",))
    subject = type_of(source, switch.child_by_field_name("condition")) if switch else None
    enum = subject.place if subject else None
    if enum is None or enum.node.type != "enum_declaration":
        return None
    given = {text(each): each for each in children(label) if each.type == "identifier"}
    return Keys(label, text(enum.name), given, _labels(enum.source, enum.node), (), enum, noun="constant")


@remembered
def _labels(source: Source, enum: Node) -> set[str]:
    return {"default", *(text(each.child_by_field_name("name")) for each in children(enum.child_by_field_name("body")))}


def _arguments(source: Source, node: Node) -> Iterator[Mismatch]:
    """A call fails only if every overload refuses it."""
    arguments = children(node.child_by_field_name("arguments"))
    refusals = []
    for place in source.callees(node) if arguments else ():
        listed = place.node.child_by_field_name("parameters")
        parameters = [one for one in children(listed) if one.type == "formal_parameter"]
        is_variadic = child(listed, "spread_parameter") is not None
        if listed is None or (place.node.type == "record_declaration" and is_variadic):
            return  # Something else than its own declaration gives it parameters.
        if len(parameters) == len(arguments) or (is_variadic and len(parameters) < len(arguments)):
            refusal = next(_refusals(source, arguments, parameters, place), None)
            if refusal is None:
                return
            refusals.append(refusal)
    if len(refusals) > 1:
        name = refusals[0].name
        yield refusals[0]._replace(reason=f"no overload of `{name}` takes arguments of these types")
    else:
        yield from refusals


def _refusals(source: Source, arguments: list[Node], parameters: list[Node], function: Place) -> Iterator[Mismatch]:
    name = text(function.node.child_by_field_name("name"))
    for position, (argument, parameter) in enumerate(zip(arguments, parameters, strict=False)):
        own = parameter.child_by_field_name("name") or parameter
        wanted = declared(function._replace(name=own))
        yield from _check(source, argument, wanted, name, argument_role(text(own), position, name), function)


def _return(source: Source, node: Node) -> Iterator[Mismatch]:
    method = enclosing(node, ("method_declaration", "lambda_expression", "constructor_declaration", "class_body"))
    name = method.child_by_field_name("name") if method and method.type == "method_declaration" else None
    if method and name:
        wanted = declared(Place(source, name, method, "method"))
        yield from _check(source, first_child(node), wanted, text(name), f"the result of `{text(name)}`")


def _variable(source: Source, node: Node) -> Iterator[Mismatch]:
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    if name and value and node.parent and not node.child_by_field_name("dimensions"):
        yield from _check(source, value, written(source, node.parent.child_by_field_name("type")), text(name))


def _assignment(source: Source, node: Node) -> Iterator[Mismatch]:
    is_plain = text(node.child_by_field_name("operator")) == "="
    if is_plain and (target := source.value_place(node.child_by_field_name("left"))):
        yield from _check(source, node.child_by_field_name("right"), declared(target), text(target.name), origin=target)


def _condition(source: Source, node: Node) -> Iterator[Mismatch]:
    yield from _check(source, node.child_by_field_name("condition"), BOOLEAN, "condition", "a condition")


def _signature(node: Node) -> list[str]:
    parameters = children(node.child_by_field_name("parameters"))
    types = [text(one.child_by_field_name("type") or one) + text(child(one, "dimensions")) for one in parameters]
    return [text(node.child_by_field_name("type_parameters")), *types]


def _clash(one: Place, other: Place) -> bool:
    is_same_sort = one.node.type == other.node.type and one.node.parent == other.node.parent
    return is_same_sort and one.node != other.node and _signature(one.node) == _signature(other.node)


RULES = TypeRules(
    types={
        **each("method_invocation object_creation_expression", _call),
        **each("if_statement while_statement ternary_expression", _condition),
        "return_statement": _return,
        "generic_type": _type_arguments,
        "enhanced_for_statement": _loop,
        "variable_declarator": _variable,
        "assignment_expression": _assignment,
    },
    keys={"switch_label": _case},
    clash=_clash,
    form_of=declarations.form_of,
    relies_on_form=declarations.relies_on_form,
    override_fault=declarations.override_fault,
)
