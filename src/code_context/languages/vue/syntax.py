"""What a name means in a Vue template, and what `this` is in a component's options."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace
from tree_sitter import Node

from code_context.languages import facts as f
from code_context.languages.reader.expressions import children, text
from code_context.languages.reader.forms import child, each, first_child
from code_context.languages.reader.reader import Reader
from code_context.languages.reader.scopes import Binding, Lazy, Scope
from code_context.languages.typescript import components
from code_context.languages.typescript.expressions import unquoted
from code_context.languages.typescript.syntax import SYNTAX as TYPESCRIPT
from code_context.languages.vue.markup import TAG_PREFIX, TEMPLATE_LABEL

# Kept among the file's locals, under names that no code can spell.
_INSTANCE = "<instance>"  # Holds within the options.
_UNDECLARED = "<undeclared>"  # Holds within the template: what has the names that the scripts do not declare.
_OPTION_GROUPS = ("methods", "computed", "components", "filters", "setup", "data")
_WORD = re.compile(rb"[\w$]+")
# Props or globals that the text does not list.
_UNLISTED_NAMES = re.compile(rb"defineProps(?!<\s*\{|\(\s*[{\[])|\}\s*&\s*\w|export default|export \* from")


def _program(reader: Reader, program: Node) -> None:
    components.declare_component(reader, program)
    statements = children(program)
    exported = next((node for node in statements if node.type == "export_statement" and child(node, "default")), None)
    instance: Lazy = partial(_props, reader, program)
    if exported is not None and (options := _options(exported)):
        instance = partial(_instance, reader, options)
        _remember(reader, _INSTANCE, options, instance)
    elif exported is not None and (declared := exported.child_by_field_name("declaration")):
        instance = partial(reader.receiver, reader.draft_of.get(declared.id))
    for statement in statements:
        if text(statement.child_by_field_name("label")) == TEMPLATE_LABEL:
            _remember(reader, _UNDECLARED, statement, instance)
            _note_script_words(reader, statement)
            break


def _remember(reader: Reader, key: str, extent: Node, value: Lazy) -> None:
    reader.scopes.file.locals[key] = [Binding(extent.start_byte, extent.end_byte, value)]


def _holds_at(reader: Reader, key: str, node: Node) -> bool:
    return any(each.start <= node.start_byte < each.end for each in reader.scopes.file.locals.get(key, ()))


def _note_script_words(reader: Reader, template: Node) -> None:
    """A name is absent from a template only if the scripts list all its names, and do not even spell this one."""
    scripts = reader.source[: template.start_byte] + reader.source[template.end_byte :]
    in_template = set(_WORD.findall(template.text or b""))
    uncertain = in_template if _UNLISTED_NAMES.search(scripts) else in_template.intersection(_WORD.findall(scripts))
    for word in uncertain:
        _remember(reader, f"{_UNDECLARED}{word.decode()}", template, None)


def _options(exported: Node) -> Node | None:
    """The object in `export default {…}` or `export default defineComponent({…})`."""
    value = exported.child_by_field_name("value")
    if value is not None and value.type == "call_expression":
        value = first_child(value.child_by_field_name("arguments"))
    return value if value is not None and value.type == "object" else None


def _entries(literal: Node | None) -> Iterator[tuple[str, Node]]:
    for entry in children(literal):
        key = entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry
        if entry.type != "spread_element":
            yield unquoted(key), entry.child_by_field_name("value") or entry


def _instance(reader: Reader, options: Node) -> int:
    members: dict[str, Lazy] = {}
    for group, value in _entries(options):
        if group in _OPTION_GROUPS:
            for name, member in _entries(_listing(value)):
                members[_as_tag(name) if group == "components" else name] = member
    return reader.shape(options, members, [], f.DYNAMIC)


def _as_tag(name: str) -> str:
    return "".join(part[:1].upper() + part[1:] for part in name.split("-"))


def _listing(option: Node) -> Node | None:
    """The object that an option is, or that its function returns."""
    body = option.child_by_field_name("body")
    if body is not None:
        option = first_child(child(body, "return_statement") or body) or body
    return option if option.type == "object" else None


def _props(reader: Reader, program: Node) -> int:
    """A value of the type in `defineProps<T>()`."""
    start = reader.source.find(b"defineProps<")
    callee = program.named_descendant_for_byte_range(start, start + 1) if start >= 0 else None
    call = callee and callee.parent
    return reader.instance(first_child(call.child_by_field_name("type_arguments"))) if call else f.UNKNOWN


def _name(reader: Reader, node: Node) -> int:
    if not _holds_at(reader, _UNDECLARED, node):
        return reader.name(node)
    name = text(node)
    if name.startswith(TAG_PREFIX):
        return _tag(reader, node, name.removeprefix(TAG_PREFIX))
    if _is_declared(reader, node, name) or name in reader.language.builtins:
        return reader.name(node)
    if name.startswith("$"):  # Vue and its plugins give these to every template.
        return f.UNKNOWN
    if f"{_UNDECLARED}{name}" not in reader.scopes.file.locals:
        return reader.name(node)
    return _of_instance(reader, node, name)


def _is_declared(reader: Reader, node: Node, name: str) -> bool:
    scope: Scope | None = reader.scope_of(node)
    while scope is not None and name not in scope.locals and name not in (scope.members or ()):
        scope = scope.parent
    return scope is not None


def _of_instance(reader: Reader, node: Node, name: str) -> int:
    """Never absent: the application, a mixin or a plugin may provide it."""
    member = reader.attribute(reader.look_up(_UNDECLARED, node.start_byte), name)
    expression = reader.make(f.FIRST, parts=(member, f.UNKNOWN)) if member > f.NOTHING else f.UNKNOWN
    if node.start_byte not in reader.uses:
        reader.use("references", expression, node, name)
    return reader.mention(expression, node, name)


def _tag(reader: Reader, node: Node, name: str) -> int:
    for spelling in (name, name[:1].lower() + name[1:]):
        drafts = (reader.scopes.file.members or {}).get(spelling, ())
        # `<user-card>` next to a variable `userCard` for its template ref is a component from elsewhere.
        is_imported = any(draft.kind == "alias" for draft in drafts)
        if is_imported or (spelling == name and _is_declared(reader, node, name)):
            return reader.mention(reader.look_up(spelling, node.start_byte), node, spelling)
    return _of_instance(reader, node, name)


def _this(reader: Reader, node: Node) -> int:
    if _holds_at(reader, _INSTANCE, node) and reader.enclosing_type(node.start_byte) is None:
        return reader.look_up(_INSTANCE, node.start_byte)
    return reader.this(node)


SYNTAX = replace(
    TYPESCRIPT,
    describe=components.describe,
    declarations={**TYPESCRIPT.declarations, "program": _program},
    calls=components.CALLS,
    forms={**TYPESCRIPT.forms, **each("identifier shorthand_property_identifier", _name), "this": _this},
)
