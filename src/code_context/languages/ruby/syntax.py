"""Ruby's declarations and expressions. Only construction gives a type, so most receivers stay unknown."""

from functools import partial

from tree_sitter import Node

from code_context.languages import facts as f
from code_context.languages.reader import forms
from code_context.languages.reader.expressions import Arguments, children, text
from code_context.languages.reader.forms import each, first_child
from code_context.languages.reader.reader import Callee, Declaration, Form, ParameterKind, Reader, Syntax
from code_context.languages.reader.scopes import DefinitionDraft, Lazy
from code_context.languages.ruby import directives, rails

_ANY = Arguments(open=True)
# Pairs may be keywords or one hash.
_UNCOUNTABLE = frozenset({"pair", "splat_argument", "hash_splat_argument", "forward_argument"})
_KINDS: dict[str, ParameterKind] = {
    "splat_parameter": "rest",
    "forward_parameter": "rest",
    "hash_splat_parameter": "rest_keywords",
    "hash_splat_nil": "rest_keywords",
    "keyword_parameter": "keyword",
}


def _describe(reader: Reader, draft: DefinitionDraft) -> None:
    name = draft.node.child_by_field_name("name")
    if draft.kind in f.CONTAINERS:
        _class_or_module(reader, draft, name)
        return
    if name is None and draft.inner is not None and directives.is_class_body(draft):
        draft.inner.holder, draft.inner.function = draft.outer.holder, None
        return
    if name is not None and name.text == b"method_missing" and (owner := reader.enclosing_type(name.start_byte)):
        reader.add_unseen_members(owner)
    if name is not None and name.text == b"initialize":
        draft.kind = "constructor"
        reader.define(draft, name, key=f.CONSTRUCTOR)
    elif name is not None:
        draft.kind = "method" if draft.outer.definition else "function"
        reader.define(draft, name)
    if draft.body is not None:
        reader.add_value(draft, _last_statement(draft.body))
    _parameters(reader, draft)


def _class_or_module(reader: Reader, draft: DefinitionDraft, name: Node | None) -> None:
    draft.flags |= f.OPEN
    draft.qualifier = ".".join(filter(None, text(name).split("::")[:-1]))
    draft.body = draft.body or draft.node.children[-1]
    reader.define(draft, name and (name.child_by_field_name("name") or name))
    if base := first_child(draft.node.child_by_field_name("superclass")):
        reader.inherit(draft, partial(directives.constant, reader, draft.outer.definition, base))
        rails.add_base(reader, draft, base)


def _last_statement(body: Node) -> Node:
    statements = children(body) if body.type.endswith(("_statement", "_body")) else []
    return statements[-1] if statements else body


def _parameters(reader: Reader, draft: DefinitionDraft) -> None:
    draft.parameters, draft.parameter_types = [], []
    follows_optional = False  # `def f(a = 1, b)` gives a lone argument to `b`, so its place says nothing.
    for parameter in children(draft.node.child_by_field_name("parameters")):
        if parameter.type == "destructured_parameter":
            names = children(parameter)
        else:
            names = [parameter.child_by_field_name("name") or parameter]
        for variable in names:
            is_yielded = draft.kind == "lambda" and variable == parameter and not draft.parameters
            value = rails.yielded(reader, draft.node) if is_yielded else f.UNKNOWN
            reader.bind_parameter(draft, text(variable), value)
        if parameter.type != "block_parameter" and names:
            kind = _KINDS.get(parameter.type, "positional")
            optional = parameter.child_by_field_name("value") is not None or (follows_optional and kind == "positional")
            follows_optional = optional
            reader.add_parameter(draft, text(names[0]), None, kind, optional)


def _assign(reader: Reader, target: Node, statement: Node, value: Lazy) -> None:
    if target.type == "identifier" and not reader.assign(target, statement, value):
        reader.declare(target, statement, value, flags=f.HIDDEN | f.FILE_LOCAL)
    elif target.type == "constant":
        reader.declare(target, statement, value)
    elif target.type == "instance_variable" and (owner := reader.enclosing_type(target.start_byte)):
        reader.later.append(partial(reader.assign_field, owner, target, statement, value, None))
    elif target.type == "left_assignment_list":
        for part in children(target):
            _assign(reader, part, statement, f.UNKNOWN)


def _assignment(reader: Reader, node: Node) -> None:
    if target := node.child_by_field_name("left"):
        _assign(reader, target, node, node.child_by_field_name("right"))


def _rescue(reader: Reader, node: Node) -> None:
    if variable := first_child(node.child_by_field_name("variable")):
        _assign(reader, variable, variable, reader.typed(first_child(node.child_by_field_name("exceptions"))))


def _call(reader: Reader, node: Node) -> tuple[Lazy, Arguments]:
    receiver, name = node.child_by_field_name("receiver"), node.child_by_field_name("method")
    if name is None:
        return None, _ANY
    if name.type == "super":
        return partial(_inherited, reader, name), _ANY
    if receiver is None:
        return partial(reader.name, name, False), _arguments(node)
    if name.text == b"new":
        return receiver, _ANY
    return lambda: reader.member(reader.read(receiver), name), _arguments(node)


def _arguments(call: Node) -> Arguments:
    """Only their number is kept."""
    given = children(call.child_by_field_name("arguments"))
    is_setter = not given and (after := call.next_sibling) is not None and after.type == "="
    if is_setter or any(argument.type in _UNCOUNTABLE for argument in given):
        return _ANY
    return Arguments([None for argument in given if argument.type not in ("block_argument", "heredoc_body")])


def _inherited(reader: Reader, node: Node) -> int:
    method = reader.scopes.at(node.start_byte).function
    name = f.CONSTRUCTOR if method is None or method.kind == "constructor" else method.name
    return reader.mention(reader.attribute(reader.super(node), name), node, "super")


def _result(reader: Reader, node: Node) -> int:
    if text(node.child_by_field_name("method")) == "class":
        return reader.class_of(node.child_by_field_name("receiver"))
    return forms.result(reader, node)


def _identifier(reader: Reader, node: Node) -> int:
    """A local variable, or else a call with no arguments."""
    if not reader.is_free(node) or text(node) in (reader.scope_of(node).members or ()):
        return reader.name(node)
    reader.note_call(node, partial(reader.name, node), Arguments())
    return forms.result(reader, node)


def _super(reader: Reader, node: Node) -> int:
    reader.note_call(node, partial(_inherited, reader, node), _ANY)
    return forms.result(reader, node)


def _scoped(reader: Reader, node: Node) -> int:
    scope = node.child_by_field_name("scope")
    return reader.member(reader.read(scope) if scope else reader.make(f.NAMESPACE), node.child_by_field_name("name"))


_DECLARATIONS: dict[str, Declaration] = {
    **each("assignment operator_assignment", _assignment),
    "return": lambda reader, node: reader.returns(node, first_child(first_child(node))),
    "rescue": _rescue,
    "call": directives.directive,
    "alias": directives.alias,
    "identifier": directives.bare_macro,
}
_CALLS: dict[str, Callee] = {"call": _call}
_FORMS: dict[str, Form] = {
    "identifier": _identifier,
    "constant": Reader.name,
    "self": Reader.this,
    "super": _super,
    "instance_variable": lambda reader, node: reader.attribute(reader.this(node), text(node)),
    "scope_resolution": _scoped,
    "call": _result,
    **each("assignment operator_assignment", forms.field("right")),
    "parenthesized_statements": forms.last,
    **each("nil true false string integer simple_symbol", forms.nothing),
}
SYNTAX = Syntax(_describe, _DECLARATIONS, _CALLS, _FORMS)
