"""Python's annotations, and the types of the expressions whose type is plain to see."""

from tree_sitter import Node

from code_context.languages.reader.expressions import children, text
from code_context.languages.reader.forms import child, first_child
from code_context.languages.typecheck import Place, Source, Type, remembered

_NUMBERS = ("bool", "int", "float")  # Each is accepted for those after it.
_BUILT_IN = (*_NUMBERS, "str", "bytes", "list", "dict", "set", "tuple", "Path")
# Each with the plain types that are one.
_ABSTRACT = {"Sequence": ("list", "tuple", "str", "bytes"), "Mapping": ("dict",)}
_KEEPS_SIGNATURE = {"staticmethod", "classmethod", "abstractmethod", "override", "final"}
_OLD_SPELLINGS = {"List": "list", "Dict": "dict", "Set": "set", "Tuple": "tuple"}
_LITERALS = {
    "integer": "int",
    "float": "float",
    "true": "bool",
    "false": "bool",
    "tuple": "tuple",
    "list": "list",
    "list_comprehension": "list",
    "set": "set",
    "set_comprehension": "set",
    "dictionary": "dict",
    "dictionary_comprehension": "dict",
}
_NEUTRAL_BASES = ("Generic", "ABC", "object")
_NONE = Type("none", "None")


@remembered
def written(source: Source, node: Node) -> Type | None:
    """The type that an annotation spells, without its arguments."""
    parts = children(node)
    match node.type:
        case "type" | "parenthesized_expression":
            return written(source, first_child(node))
        case "none":
            return _NONE
        case "union_type" | "binary_operator":
            return Type("union", text(node), tuple(written(source, each) for each in parts))
        case "generic_type" | "subscript" if text(parts[0]) in ("Optional", "Union"):
            listed = children(parts[1]) if node.type == "generic_type" else parts[1:]
            return Type("union", text(node), (*(written(source, each) for each in listed), _NONE))
        case "generic_type" | "subscript":
            whole = written(source, parts[0])
            return whole and whole._replace(shown=text(node))
        case "identifier" | "attribute":
            return _named(source, node)
    return None


def _named(source: Source, node: Node) -> Type | None:
    if place := source.type_place(node):
        is_known = place.node.type == "class_definition" and _ancestors(place.source, place.node)
        return Type("ours", text(node), place=place) if is_known else None
    if base := _base_of_new_type(source, node):
        return base._replace(shown=text(node))
    name = _OLD_SPELLINGS.get(text(node), text(node))
    return Type(name, text(node)) if name in (*_BUILT_IN, *_ABSTRACT) and source.is_library(node) else None


def _base_of_new_type(source: Source, node: Node) -> Type | None:
    """It is taken for its base, since that is what its values are as the code runs."""
    place = source.value_place(node) if text(node).rpartition(".")[2][:1].isupper() else None
    call = child(place.name.parent, "call") if place else None
    if place is None or call is None or not text(call.child_by_field_name("function")).endswith("NewType"):
        return None
    arguments = children(call.child_by_field_name("arguments"))
    return written(place.source, arguments[1]) if len(arguments) == 2 else None


@remembered
def _ancestors(source: Source, definition: Node) -> frozenset[str] | None:
    """The names of a class and of all that it derives from. None unless all are ours, and so no protocol."""
    names = {text(definition.child_by_field_name("name"))}
    for base in children(definition.child_by_field_name("superclasses")):
        named = base.child_by_field_name("value") if base.type == "subscript" else base
        place = source.type_place(named)
        inherited = _ancestors(place.source, place.node) if place and place.node.type == "class_definition" else None
        if inherited is None and text(named) not in _NEUTRAL_BASES:
            return None
        names |= inherited or set()
    return frozenset(names)


def callee(source: Source, call: Node | None) -> Place | None:
    """A function of ours, unless a decorator may change what it takes or gives."""
    found = source.callees(call) if call is not None and call.type == "call" else []
    if len(found) != 1 or found[0].node.type != "function_definition":
        return None
    return found[0] if is_plain(found[0].node) else None


def is_plain(function: Node) -> bool:
    around = function.parent
    if around is None or around.type != "decorated_definition":
        return True
    decorators = (text(each).lstrip("@") for each in children(around) if each.type == "decorator")
    return all(each.rpartition(".")[2] in _KEEPS_SIGNATURE for each in decorators)


def annotation_of(place: Place) -> Type | None:
    """Of a variable, an attribute or a parameter, or of what a function returns."""
    if place.node.type == "function_definition" and place.kind != "local":
        return written(place.source, place.node.child_by_field_name("return_type"))
    holder = place.name.parent
    if holder is not None and holder.type == "attribute":
        holder = holder.parent
    stated = written(place.source, holder.child_by_field_name("type")) if holder else None
    is_descriptor = stated is not None and stated.place is not None and "def __get__" in text(stated.place.node)
    return None if is_descriptor else stated


@remembered
def type_of(source: Source, node: Node) -> Type | None:
    """For a name, the type that it is declared with. A test can only have narrowed it to a subtype."""
    if node.type in _LITERALS:
        return Type(_LITERALS[node.type], _LITERALS[node.type])
    match node.type:
        case "string":
            kind = "bytes" if "b" in text(node.child(0)).lower() else "str"
            return Type(kind, kind)
        case "parenthesized_expression":
            return type_of(source, first_child(node))
        case "identifier" | "attribute":
            place = source.value_place(node)
            return _held(place) if place and place.kind not in ("function", "method", "class") else None
        case "call":
            return _returned(source, node)
    return None


def _held(place: Place) -> Type | None:
    """A local variable with no annotation has the type of the one call that gives it its value."""
    holder = place.name.parent
    is_inferred = place.kind == "local" and holder is not None and not holder.child_by_field_name("type")
    if is_inferred and holder is not None and holder.type == "assignment":
        return type_of(place.source, child(holder, "call"))
    return annotation_of(place)


def _returned(source: Source, call: Node) -> Type | None:
    if made := written(source, call.child_by_field_name("function")):
        return made
    function = callee(source, call)
    if function is None or child(function.node, "async") or text(function.name) == "__init__":
        return None
    return written(function.source, function.node.child_by_field_name("return_type"))


def fits(given: Type, wanted: Type) -> bool:
    """False only if no part of one union can be any part of the other. What may be None is not our question."""
    values, targets = alternatives(given), alternatives(wanted)
    if not values or not targets:
        return True
    return any(value is None or target is None or _fits(value, target) for value in values for target in targets)


def alternatives(type_: Type | None) -> list[Type | None]:
    if type_ is not None and type_.kind == "union":
        return [each for part in type_.parts for each in alternatives(part)]
    return [] if type_ == _NONE else [type_]


def _fits(given: Type, wanted: Type) -> bool:
    if given.place and wanted.place:
        own, its = (_ancestors(each.source, each.node) or frozenset() for each in (given.place, wanted.place))
        return text(wanted.place.name) in own or text(given.place.name) in its
    if given.kind in _NUMBERS and wanted.kind in _NUMBERS:
        return _NUMBERS.index(given.kind) <= _NUMBERS.index(wanted.kind)
    if given.kind in _ABSTRACT.get(wanted.kind, ()) or wanted.kind in _ABSTRACT.get(given.kind, ()):
        return True
    return given.kind == wanted.kind
