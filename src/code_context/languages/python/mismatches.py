"""Values that defy an annotation, and calls that fill in a dataclass, named tuple, typed dictionary or model."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from tree_sitter import Node

from code_context.languages.python import declarations, types
from code_context.languages.reader.expressions import children, text
from code_context.languages.reader.forms import child, first_child
from code_context.languages.typecheck import (
    Keys,
    Mismatch,
    Place,
    Slot,
    Source,
    TypeRules,
    argument_role,
    enclosing,
    remembered,
    wrong_type,
)

# With the module of each.
_MAKERS = {"NamedTuple": "typing", "TypedDict": "typing", "BaseModel": "pydantic", "BaseSettings": "pydantic"}
_OF_A_MODEL = re.compile(
    r"_|model_|parse_|schema|settings_|(dict|json|copy|construct|validate|from_orm|Config)$|update_f"
)
_NEUTRAL_BASES = ("Generic", "ABC", "object")
_DATACLASS = re.compile(r"@(dataclasses\.)?dataclass(\((\s*(frozen|slots|eq|order|repr|kw_only)=\w+,?)*\s*\))?")
_OWN_CONSTRUCTION = re.compile(r"\b(__init__|__new__|__init_subclass__|init\s*=|metaclass)\b")
# A model may take other names than those of its fields, or fill them in itself.
_RESHAPES_INPUT = re.compile(
    r"alias|root_validator|model_validator|\ballow\b|\bfields\s*=|model_config\s*=\s*(?!ConfigDict\(|\{)\S"
    r"|class Config\(|[(,{]\s*\*\*\w"
)
_FORBIDS_EXTRA = re.compile(r"extra\W+(Extra\.)?forbid")
_MAY_BE_LEFT_OUT = re.compile(r"\b(Optional|None|Any|object|Annotated|NotRequired)\b")
_FIELD_CALL = re.compile(r"(\w+\.)?[fF]ield")
_EXPECTS_AN_ERROR = re.compile(r"(?i)raises|suppress")
_RUNS_ALL_THE_SAME = "only a type checker refuses it"


class _Record(NamedTuple):
    maker: str  # Empty for a plain class.
    fields: dict[str, bool]  # Whether each is required.
    defaults: frozenset[str]  # The attributes of the class and its bases.
    source: str  # Of the class and its bases.
    is_ordered: bool  # Arguments by position go to the fields in their order here.
    has_annotated_mixin: bool = False  # Only a pydantic model takes fields from one.


@remembered
def _record(source: Source, definition: Node) -> _Record | None:
    decorators = [text(each) for each in children(definition.parent) if each.type == "decorator"]
    code, bases = text(definition), _bases(source, definition)
    if bases is None or _OWN_CONSTRUCTION.search(code) or not all(map(_DATACLASS.fullmatch, decorators)):
        return None
    makers = {base.maker for base in bases} - {""}
    if decorators:
        makers.add("dataclass" if _is_imported(source, "dataclass", "dataclasses") else "unknown")
    if len(makers) > 1 or "unknown" in makers:
        return None
    maker = "".join(makers)
    fields = {name: is_required for base in reversed(bases) for name, is_required in base.fields.items()}
    statements = children(definition.child_by_field_name("body"))
    if any(each.type in ("if_statement", "try_statement", "for_statement") for each in statements):
        return None
    defaults = frozenset(name for each in statements if (name := _attribute(each)))
    defaults = defaults.union(*(base.defaults for base in bases))
    # A subclass of a named tuple or of a dataclass does not get fields by annotations alone.
    is_direct = any(not base.source for base in bases if base.maker)
    if decorators or is_direct or maker in ("TypedDict", "BaseModel"):
        fields |= _own_fields(source, definition, maker)
    is_annotated_mixin = not maker and any(child(first_child(each), "type") for each in statements)
    has_mixin = is_annotated_mixin or any(base.has_annotated_mixin for base in bases)
    several = sum(bool(base.fields) for base in bases) > 1
    is_ordered = (
        not several and all(base.is_ordered for base in bases) and "kw_only" not in text(definition.parent).lower()
    )
    return _Record(maker, fields, defaults, "\n".join([code, *(base.source for base in bases)]), is_ordered, has_mixin)


def _bases(source: Source, definition: Node) -> list[_Record] | None:
    found = []
    for node in children(definition.child_by_field_name("superclasses")):
        named = node.child_by_field_name("value") if node.type == "subscript" else node
        name = text(named).rpartition(".")[2]
        if place := source.type_place(named):
            base = _record(place.source, place.node) if place.node.type == "class_definition" else None
            if base is None:
                return None
            found.append(base)
        elif name in _MAKERS and _is_imported(source, name, _MAKERS[name]):
            found.append(_Record(name, {}, frozenset(), "", True))
        elif name not in _NEUTRAL_BASES and node.type != "keyword_argument":
            return None
    return found


def _is_imported(source: Source, name: str, module: str) -> bool:
    imported = rf"from {module}(_extensions|_settings|\.v1)? import (\([^)]*|.*)\b{name}\b|\b{module}\.{name}\b"
    return bool(re.search(imported, text(source.root)))


def _attribute(statement: Node) -> str:
    """The name to which a statement of a class gives a value."""
    assignment = child(statement, "assignment")
    if assignment is None:
        return text((statement.child_by_field_name("definition") or statement).child_by_field_name("name"))
    value = assignment.child_by_field_name("right")
    return text(first_child(assignment)) if value is not None and _is_default(value) else ""


def _is_default(value: Node) -> bool:
    if value.type != "call" or not _FIELD_CALL.fullmatch(text(value.child_by_field_name("function"))):
        return value.type != "ellipsis"
    for argument in children(value.child_by_field_name("arguments")):
        keyword = text(argument.child_by_field_name("name"))
        if keyword.startswith("default") or (not keyword and argument.type != "ellipsis"):
            return True
    return False


def _own_fields(source: Source, definition: Node, maker: str) -> dict[str, bool]:
    is_total = "total" not in text(definition.child_by_field_name("superclasses"))
    fields = {}
    for statement in children(definition.child_by_field_name("body")):
        assignment = child(statement, "assignment")
        stated = assignment.child_by_field_name("type") if assignment else None
        if stated is None or re.search(r"\b(ClassVar|KW_ONLY)\b", text(stated)):
            continue
        name, is_required = text(first_child(assignment)), is_total
        if maker in ("BaseModel", "TypedDict"):
            alias = source.value_place(first_child(stated))
            may_be_optional = _MAY_BE_LEFT_OUT.search(text(stated)) or (alias and alias.kind != "class")
            is_required = is_total and not may_be_optional and not name.startswith("_")
        fields[name] = is_required
    return fields


def _keys(source: Source, call: Node) -> Keys | None:
    function = call.child_by_field_name("function")
    place = source.type_place(function) if text(function).rpartition(".")[2].lstrip("_")[:1].isupper() else None
    record = _record(place.source, place.node) if place and place.node.type == "class_definition" else None
    if place is None or record is None or record.maker in ("", "BaseSettings") or _may_expect_an_error(call):
        return None
    is_model = record.maker == "BaseModel"
    if is_model and (_RESHAPES_INPUT.search(record.source) or record.has_annotated_mixin):
        return None
    arguments = children(call.child_by_field_name("arguments"))
    given = {text(first_child(each)): each for each in arguments if each.type == "keyword_argument"}
    others = [each for each in arguments if each.type != "keyword_argument"]
    required = [name for name, is_required in record.fields.items() if is_required and name not in record.defaults]
    is_counted = record.maker in ("dataclass", "NamedTuple") and record.is_ordered
    if others and (not is_counted or any(each.type.endswith("splat") for each in others)):
        required = []
    by_position = list(record.fields)[: len(others)]
    keys = Keys(
        call, text(place.name), given, record.fields, [name for name in required if name not in by_position], place
    )
    if record.maker == "TypedDict":
        return keys._replace(doubt=_RUNS_ALL_THE_SAME, missing_doubt=_RUNS_ALL_THE_SAME)
    if is_model and not _FORBIDS_EXTRA.search(record.source):
        return keys._replace(doubt="pydantic ignores the value")
    return keys


def _model_attribute(source: Source, node: Node) -> Keys | None:
    """The graph cannot see what a pydantic model inherits. Only a name that nothing of ours defines is judged."""
    name, place = node.child_by_field_name("attribute"), _class_of(source, node.child_by_field_name("object"))
    record = _record(place.source, place.node) if place else None
    if name is None or place is None or record is None or record.maker not in ("BaseModel", "BaseSettings"):
        return None
    word = re.escape(text(name))
    if _OF_A_MODEL.match(text(name)) or re.search(
        rf"\b{word}\b|\ballow\b|__getattr|model_config\s*=\s*\w+$", record.source, re.M
    ):
        return None
    may_be_given = re.search(
        rf"""\b{word}\s*(:.*)?=(?!=)|^\s*{word}\s*:|def {word}\b|["']{word}["']""",
        source.words.excerpt(text(name)),
        re.M,
    )
    if (
        may_be_given
        or source.texts_defining(text(name))
        or "isinstance" in text(enclosing(node, ("function_definition",)))
    ):
        return None
    return Keys(node, text(place.name), {text(name): name}, (), (), place)


def _dictionary_key(source: Source, node: Node) -> Keys | None:
    key = node.child_by_field_name("subscript")
    place = _class_of(source, node.child_by_field_name("value")) if key and key.type == "string" else None
    record = _record(place.source, place.node) if place else None
    if key is None or place is None or record is None or record.maker != "TypedDict":
        return None
    return Keys(node, text(place.name), {text(key).strip("\"'"): key}, record.fields, (), place, _RUNS_ALL_THE_SAME)


def _class_of(source: Source, value: Node | None) -> Place | None:
    """By a variable's annotation or, at the top of a module, by the call that makes it."""
    variable = source.value_place(value) if value and value.type == "identifier" else None
    holder = variable.name.parent if variable else None
    if variable is None or holder is None:
        return None
    named = first_child(holder.child_by_field_name("type"))
    if named is None and variable.kind == "variable" and (made := child(holder, "call")):
        named = made.child_by_field_name("function")
    place = variable.source.type_place(named) if named and named.type == "identifier" else None
    return place if place and place.node.type == "class_definition" else None


def _may_expect_an_error(call: Node) -> bool:
    block = enclosing(call, ("with_statement", "try_statement"))
    while block is not None:
        guards = [each for each in children(block) if each.type in ("with_clause", "except_clause")]
        if any(
            _EXPECTS_AN_ERROR.search(text(each)) or re.match(r"except.*(Validation|Type|Value)Error", text(each))
            for each in guards
        ):
            return True
        block = enclosing(block, ("with_statement", "try_statement"))
    return False


def _check(source: Source, value: Node | None, slot: Slot) -> Iterator[Mismatch]:
    given = types.type_of(source, value)
    if value is None or given is None or types.fits(given, slot.wanted):
        return
    is_under_a_test = f"{text(value)} is None" in text(enclosing(value, ("if_statement",))).partition("\n")[0]
    if not is_under_a_test and not _may_expect_an_error(value):
        yield wrong_type(value, given, slot)._replace(doubt=_RUNS_ALL_THE_SAME)


def _arguments(source: Source, call: Node) -> Iterator[Mismatch]:
    arguments = children(call.child_by_field_name("arguments"))
    function = types.callee(source, call) if arguments else None
    if function is None or function.on_type or any(each.type.endswith("splat") for each in arguments):
        return
    listed = children(function.node.child_by_field_name("parameters"))
    parameters = {text(first_child(each) or each): each for each in listed if each.type != "positional_separator"}
    names = [name for name in parameters if name not in ("self", "cls")]
    by_position = takewhile(str.isidentifier, names)
    called = text(call.child_by_field_name("function")).rpartition(".")[2]
    for position, argument in enumerate(arguments):
        is_named = argument.type == "keyword_argument"
        name = text(first_child(argument)) if is_named else next(by_position, "")
        stated = parameters[name].child_by_field_name("type") if name in parameters else None
        if (wanted := types.written(function.source, stated)) and called.isidentifier():
            slot = Slot(wanted, called, argument_role(name, position, called), function)
            yield from _check(source, argument.child_by_field_name("value") if is_named else argument, slot)


def _return(source: Source, node: Node) -> Iterator[Mismatch]:
    function = enclosing(node, ("function_definition",))
    if function and (wanted := types.written(source, function.child_by_field_name("return_type"))):
        name = text(function.child_by_field_name("name"))
        yield from _check(source, first_child(node), Slot(wanted, name, f"the result of `{name}`"))


def _assignment(source: Source, node: Node) -> Iterator[Mismatch]:
    target, value = node.child_by_field_name("left"), node.child_by_field_name("right")
    if target is None or value is None:
        return
    if target.type in ("pattern_list", "tuple_pattern"):
        yield from _unpacking(source, children(target), value)
        return
    place = source.value_place(target) if target.type == "attribute" else None
    wanted = types.written(source, node.child_by_field_name("type"))
    if wanted is None and place is not None and place.kind == "field":
        wanted = types.annotation_of(place)
    if wanted:
        name = text(target.child_by_field_name("attribute") or target)
        yield from _check(source, value, Slot(wanted, name, f"`{name}`", place))


def _unpacking(source: Source, targets: list[Node], call: Node) -> Iterator[Mismatch]:
    """Certain, since the annotation and every `return` agree on another number of values."""
    function = types.callee(source, call)
    if function is None or child(function.node, "async") or any("splat" in each.type for each in targets):
        return
    stated = first_child(function.node.child_by_field_name("return_type"))
    if not re.fullmatch(r"(\w+\.)?[tT]uple", text(first_child(stated))) or "..." in text(stated):
        return
    sizes = set(map(_size_of_result, _returns(function.node)))
    if len(sizes) == 1 and (size := sizes.pop()) and size != len(targets):
        name = text(function.name)
        yield Mismatch(call, name, f"`{name}` returns {size} values where {len(targets)} are taken", function)


def _returns(function: Node) -> Iterator[Node]:
    nodes = children(function.child_by_field_name("body"))
    for node in nodes:
        if node.type == "return_statement":
            yield node
        elif node.type not in ("function_definition", "class_definition", "expression_statement"):
            nodes += children(node)


def _size_of_result(statement: Node) -> int:
    """0 unless its values are written out."""
    result = first_child(statement)
    values = children(result) if result is not None and result.type in ("expression_list", "tuple") else []
    return 0 if any("splat" in each.type for each in values) else len(values)


def _states_types(header: str) -> bool:
    """By an annotation, or by making an instance."""
    return bool(re.search(r"->|:.|^\w+ = [A-Z]\w*\(", header))


RULES = TypeRules(
    types={"call": _arguments, "return_statement": _return, "assignment": _assignment},
    keys={"call": _keys, "attribute": _model_attribute, "subscript": _dictionary_key},
    states_types=_states_types,
    form_of=declarations.form_of,
    relies_on_form=declarations.relies_on_form,
    override_fault=declarations.override_fault,
)
