"""Names that TypeScript code asks of a type or a constant object, where the graph records no use or no member."""

from tree_sitter import Node

from code_context.languages.reader.expressions import children, text
from code_context.languages.reader.forms import child, first_child
from code_context.languages.typecheck import Keys, Place, Source, Type, remembered
from code_context.languages.typescript import types
from code_context.languages.typescript.excuses import is_silenced, may_be_narrowed
from code_context.languages.typescript.expressions import unquoted

_OF_EVERY_OBJECT = frozenset(
    {"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf"}
)
_COMPARISONS = ("===", "!==", "==", "!=")


def member(source: Source, node: Node) -> Keys | None:
    owner, name = node.child_by_field_name("object"), node.child_by_field_name("property")
    if owner is None or name is None or text(name) in _OF_EVERY_OBJECT:
        return None
    given = {text(name): name}
    keys = _of_enum(source, owner, given) or _of_constant(source, owner, given)
    if keys is None and node.parent and node.parent.type == "assignment_expression" and not node.prev_sibling:
        keys = _of_record(types.type_of(source, owner), node, given)
    return _unless_excused(source, keys, owner)


def pattern(source: Source, node: Node) -> Keys | None:
    """The names that a destructuring takes out."""
    holder = node.parent
    if holder is None or holder.type not in ("variable_declarator", "required_parameter"):
        return None
    taken = (first_child(each) or each for each in children(node) if each.type != "rest_pattern")
    given = {unquoted(key): key for key in taken if key.type != "computed_property_name"}
    given = {name: key for name, key in given.items() if name not in _OF_EVERY_OBJECT}
    if stated := holder.child_by_field_name("type"):
        return _unless_excused(source, _of_record(types.written(source, stated), node, given), node)
    value = holder.child_by_field_name("value")
    if value is None or holder.type != "variable_declarator":
        return None
    keys = _of_constant(source, value, given) or _of_record(types.type_of(source, value), node, given)
    return _unless_excused(source, keys, value)


def comparison(source: Source, node: Node) -> Keys | None:
    """A string that is compared with a union of strings, or is a case of one, must be among them."""
    if node.type == "switch_case":
        statement = node.parent.parent if node.parent else None
        subject = statement.child_by_field_name("value") if statement else None
        value = node.child_by_field_name("value")
    elif text(node.child_by_field_name("operator")) in _COMPARISONS:
        subject, value = node.child_by_field_name("left"), node.child_by_field_name("right")
    else:
        return None
    union = types.type_of(source, subject) if value is not None and value.type == "string" else None
    if union is None or subject is None or value is None or union.kind != "union":
        return None
    choices = [types.value_of(each) for each in types.alternatives(union)]
    if not choices or None in choices or not types.is_plain_word(unquoted(value)):
        return None
    keys = Keys(node, _name_of(union), {unquoted(value): value}, set(filter(None, choices)), (), noun="value")
    return _unless_excused(source, keys, subject)


def _unless_excused(source: Source, keys: Keys | None, subject: Node) -> Keys | None:
    if keys is None or all(name in (keys.allowed or ()) for name in keys.given):
        return None
    return None if is_silenced(source, subject) or may_be_narrowed(source, subject) else keys


def _name_of(type_: Type) -> str:
    return type_.shown if type_.shown.isidentifier() else ""


def _of_record(type_: Type | None, node: Node, given: dict[str, Node]) -> Keys | None:
    choices = types.alternatives(type_)
    only = choices[0] if len(choices) == 1 else None
    record = types.record_of(only)
    if only is None or record is None or record.is_open:
        return None
    return Keys(node, _name_of(only), given, record.fields, (), only.place)


def _of_enum(source: Source, owner: Node, given: dict[str, Node]) -> Keys | None:
    enum = source.value_place(owner) if text(owner).rpartition(".")[2][:1].isupper() else None
    is_named = enum is not None and enum.kind == "enum" and text(owner).endswith(text(enum.name))
    if enum is None or not is_named or child(enum.node.parent, "declare"):
        return None
    return Keys(owner, text(enum.name), given, _enum_members(enum.source, enum.node), (), enum, noun="member")


@remembered
def _enum_members(source: Source, enum: Node) -> set[str]:
    return {unquoted(one.child_by_field_name("name") or one) for one in children(enum.child_by_field_name("body"))}


def _of_constant(source: Source, owner: Node, given: dict[str, Node]) -> Keys | None:
    literal = _constant(source, owner)
    entries = _entries(literal.source, literal.node) if literal else None
    if literal is None or entries is None:
        return None
    return Keys(owner, unquoted(literal.name), given, entries, (), literal)


@remembered
def _constant(source: Source, node: Node) -> Place | None:
    """The object literal that alone gives a constant, or a key of one, its type."""
    if node.type == "member_expression":
        outer = _constant(source, node.child_by_field_name("object"))
        entry = (_entries(outer.source, outer.node) or {}).get(text(children(node)[-1])) if outer else None
        return _literal_of(outer.source, entry) if outer and entry else None
    place = source.value_place(node) if node.type == "identifier" else None
    holder = place.name.parent if place else None
    if place is None or holder is None or holder.type != "variable_declarator" or not child(holder.parent, "const"):
        return None
    # A default export may reach us through a cast.
    is_named = text(place.name) == text(node)
    return _literal_of(place.source, holder) if is_named and not holder.child_by_field_name("type") else None


def _literal_of(source: Source, holder: Node) -> Place | None:
    name, value = first_child(holder), holder.child_by_field_name("value")
    if value is not None and value.type == "as_expression" and child(value, "const"):
        value = first_child(value)
    is_literal = value is not None and value.type == "object"
    return Place(source, name, value, "shape") if name and value and is_literal else None


@remembered
def _entries(source: Source, literal: Node) -> dict[str, Node] | None:
    """None if some are spread in or computed."""
    entries = {}
    for entry in children(literal):
        key = entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry
        if key.type in ("spread_element", "computed_property_name"):
            return None
        entries[unquoted(key)] = entry
    return entries
