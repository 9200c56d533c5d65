"""TypeScript's types, and those of the expressions whose type is plain to see."""

from typing import NamedTuple

from tree_sitter import Node

from code_context.languages.reader.expressions import children, text
from code_context.languages.reader.forms import child, first_child
from code_context.languages.typecheck import Place, Source, Type, enclosing, remembered
from code_context.languages.typescript.expressions import unquoted

PRIMITIVES = ("string", "number", "boolean")
_LITERALS = {"string": "string", "number": "number", "true": "boolean", "false": "boolean"}
_WRAPPERS = ("type_annotation", "parenthesized_type", "readonly_type", "literal_type")
_NAMES = ("type_identifier", "nested_type_identifier")
_DERIVED = ("Partial", "Required", "Readonly", "Omit", "Pick", "Record")
CLASSES = ("class_declaration", "abstract_class_declaration")
_TYPED = ("variable_declarator", "required_parameter", "optional_parameter", "property_signature")
_NULL = Type("null", "undefined")


class Field(NamedTuple):
    place: Place
    is_optional: bool

    @property
    def type(self) -> Type | None:
        return written(self.place.source, self.place.node.child_by_field_name("type"))


class RecordType(NamedTuple):
    fields: dict[str, Field]
    is_open: bool = False  # It may have more fields, or be callable.


def _literal(node: Node) -> Type:
    """A literal has the kind of its primitive, and itself as a part."""
    return Type(_LITERALS[node.type], text(node), (Type("value", unquoted(node)),))


@remembered
def written(source: Source, node: Node) -> Type | None:
    """The type that a node spells."""
    spelling = text(node)
    if node.type in _WRAPPERS:
        return written(source, first_child(node))
    if node.type in _LITERALS:
        return _literal(node)
    match node.type:
        case "null" | "undefined":
            return _NULL
        case "predefined_type":
            return Type(spelling, spelling) if spelling in PRIMITIVES else None
        case "union_type":
            return Type("union", spelling, tuple(written(source, each) for each in children(node)))
        case "array_type":
            return Type("array", spelling, (written(source, first_child(node)),))
        case "function_type":
            return Type("function", spelling)
        case "lookup_type":
            whole, key = record_of(written(source, first_child(node))), unquoted(children(node)[-1])
            is_quoted = text(children(node)[-1]) != key
            return whole.fields[key].type if whole and is_quoted and key in whole.fields else None
        case "object_type" | "intersection_type":
            return _as_record(source, node, spelling)
        case "generic_type":
            return _generic(source, node)
    return _named(source, node) if node.type in _NAMES else None


def _as_record(source: Source, node: Node, shown: str) -> Type | None:
    """A type with no fields takes anything."""
    found = _record(source, node)
    name = node.child_by_field_name("name") or node
    return Type("record", shown, place=Place(source, name, node, "shape")) if found and found.fields else None


def _named(source: Source, node: Node | None) -> Type | None:
    place = source.type_place(node)
    if place is None or _is_global(place):
        return None
    if place.kind == "enum":
        return Type("enum", text(node))
    if place.kind != "type":
        return _as_record(place.source, place.node, text(node))
    meant = written(place.source, place.node.child_by_field_name("value"))
    return meant and meant._replace(shown=text(node))


def _is_global(place: Place) -> bool:
    """Such a type may be merged with one that we do not see."""
    is_module = child(place.source.root, "import_statement", "export_statement")
    return not is_module or enclosing(place.node, ("ambient_declaration",)) is not None


def _generic(source: Source, node: Node) -> Type | None:
    name, arguments = node.child_by_field_name("name"), children(node.child_by_field_name("type_arguments"))
    if not source.is_library(name):
        return _named(source, name)
    if text(name) in _DERIVED:
        return _as_record(source, node, text(node))
    if text(name) in ("Array", "ReadonlyArray", "Promise"):
        kind = "promise" if text(name) == "Promise" else "array"
        return Type(kind, text(node), (written(source, arguments[0]),))
    return None


def record_of(type_: Type | None) -> RecordType | None:
    return _record(type_.place.source, type_.place.node) if type_ and type_.place else None


@remembered
def _record(source: Source, node: Node) -> RecordType | None:
    if node.type == "generic_type":
        return _derived(source, node)
    if node.type == "intersection_type":
        return _intersection([record_of(written(source, each)) for each in children(node)])
    fields: dict[str, Field] = {}
    is_open = node.type in CLASSES or _may_be_augmented(source, node)
    for base in children(child(node, "extends_type_clause")):
        inherited = record_of(written(source, base))
        fields |= inherited.fields if inherited else {}
        is_open = is_open or inherited is None or inherited.is_open
    for member in children(node.child_by_field_name("body") or node):
        name = member.child_by_field_name("name")
        if name is None or name.type not in ("property_identifier", "string") or child(member, "static"):
            is_open = True
        else:
            fields[unquoted(name)] = Field(Place(source, name, member, "field"), child(member, "?") is not None)
    return RecordType(fields, is_open)


def _may_be_augmented(source: Source, node: Node) -> bool:
    if node.type != "interface_declaration":
        return False
    others = [source.words, *source.texts_defining(text(node.child_by_field_name("name")))]
    return any(each.has("declare module") for each in others)


def _intersection(parts: list[RecordType | None]) -> RecordType | None:
    fields: dict[str, Field] = {}
    for part in parts:
        if part is None:  # It may be a union or a primitive.
            return None
        fields |= {name: field for name, field in part.fields.items() if name not in fields or not field.is_optional}
    return RecordType(fields, any(part.is_open for part in parts if part))


def _derived(source: Source, node: Node) -> RecordType | None:
    utility, arguments = text(node.child_by_field_name("name")), children(node.child_by_field_name("type_arguments"))
    if utility == "Record":
        field = Field(Place(source, node, node, "field"), is_optional=False)
        names = _strings(written(source, arguments[0]))
        return RecordType(dict.fromkeys(names, field)) if names else None
    whole = record_of(written(source, arguments[0]))
    if whole is None or whole.is_open:
        return None
    if utility == "Readonly":
        return whole
    if utility in ("Partial", "Required"):
        return RecordType(
            {name: field._replace(is_optional=utility == "Partial") for name, field in whole.fields.items()}
        )
    keys = _strings(written(source, arguments[-1]))
    if keys is None:
        return None
    return RecordType({name: field for name, field in whole.fields.items() if (name in keys) == (utility == "Pick")})


def _strings(union: Type | None) -> list[str] | None:
    """None unless every part is a literal."""
    listed = alternatives(union)
    values = [value for each in listed if (value := value_of(each)) is not None]
    return values if len(values) == len(listed) else None


def is_plain_word(value: str) -> bool:
    """A string in the code may hold anything, a secret too. Only such a one is shown."""
    return value.isalpha() and len(value) in range(2, 16)


def value_of(type_: Type | None) -> str | None:
    """Of a literal type, if it can be spelled in only one way."""
    part = type_.parts[0] if type_ and type_.kind in PRIMITIVES and type_.parts else None
    if type_ is None or part is None or "\\" in part.shown:
        return None
    return part.shown if type_.kind != "number" or part.shown.isdecimal() else None


def alternatives(type_: Type | None) -> list[Type | None]:
    """Without null and undefined, since the compiler's options say whether those fit."""
    if type_ is not None and type_.kind == "union":
        return [each for part in type_.parts for each in alternatives(part)]
    return [] if type_ is not None and type_.kind == "null" else [type_]


@remembered
def type_of(source: Source, node: Node) -> Type | None:
    """For a name, the type that it is declared with. The code may have narrowed it."""
    if node.type in _LITERALS:
        return _literal(node)
    match node.type:
        case "template_string":
            return Type("string", "string")
        case "object":
            return Type("object", "{…}")
        case "array":
            return Type("array", "[…]", (None,))
        case "arrow_function" | "function_expression":
            return Type("function", "() => …")
        case "parenthesized_expression" | "non_null_expression":
            return type_of(source, first_child(node))
        case "identifier" | "shorthand_property_identifier" | "member_expression":
            place = source.value_place(node)
            return declared(place, inferred=True) if place else None
        case "new_expression":
            return _named(source, node.child_by_field_name("constructor"))
        case "call_expression" if child(node, "await_expression"):
            return None  # The grammar reads `await f<T>()` as a call of `await f`.
        case "call_expression":
            found = source.callees(node)
            return (
                written(found[0].source, found[0].node.child_by_field_name("return_type")) if len(found) == 1 else None
            )
        case "await_expression":
            promised = type_of(source, first_child(node))
            return promised.parts[0] if promised and promised.kind == "promise" else None
    return None


def declared(place: Place, inferred: bool = False) -> Type | None:
    holder = place.name.parent
    if holder is None or holder.type not in (*_TYPED, "public_field_definition"):
        return None
    if stated := holder.child_by_field_name("type"):
        return written(place.source, stated)
    is_constant = holder.type == "variable_declarator" and child(holder.parent, "const")
    return type_of(place.source, holder.child_by_field_name("value")) if inferred and is_constant else None
