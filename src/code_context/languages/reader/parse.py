"""Parses a file and walks what the language's query captures."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

import tree_sitter
from tree_sitter import Node

from code_context.languages import facts as f
from code_context.languages.language import Dialect, Language
from code_context.languages.reader import damage
from code_context.languages.reader.assemble import assemble
from code_context.languages.reader.comments import Comments
from code_context.languages.reader.reader import Reader, Syntax

R = TypeVar("R", bound=Reader)


def folder_of(language: Language) -> Path:
    return Path(__file__).parent.parent / language.package.rpartition(".")[2]


def prepared(language: Language, dialect: Dialect) -> tuple[tree_sitter.Language, tree_sitter.Query, Syntax]:
    return _prepared(language, dialect.grammar, dialect.queries)


@cache
def _prepared(
    language: Language, grammar_name: str, queries: tuple[str, ...]
) -> tuple[tree_sitter.Language, tree_sitter.Query, Syntax]:
    grammar = tree_sitter.Language(_function(grammar_name)())
    query = "\n".join((folder_of(language) / name).read_text() for name in queries)
    return grammar, tree_sitter.Query(grammar, query), import_module(f"{language.package}.syntax").SYNTAX


def _function(reference: str) -> Any:
    module, name = reference.split(":")
    return getattr(import_module(module), name)


def code_in(dialect: Dialect, content: bytes) -> bytes | None:
    """What the grammar is to read of a file. None if the file is not in the format that its name promises."""
    return _function(dialect.extract)(content) if dialect.extract else content


def read_file(
    language: Language,
    dialect: Dialect,
    source: bytes,
    is_script: bool = False,
    read_more: Callable[[Reader, Node], None] | None = None,
) -> tuple[f.Facts, f.Digest, list[f.Outline]]:
    reader, root, captures = read_declarations(Reader, language, dialect, source)
    damage.confine(reader, root)
    hides_definitions = reader.incomplete and root.has_error
    _read_uses(reader, captures)
    if read_more:
        read_more(reader, root)
    _count_branches(reader, captures.get("branch", []))
    if is_script:
        _keep_to_itself(reader)
    code = next((node for node in root.children if not node.is_extra), root)
    facts, digest, outline = assemble(reader, Comments(source, captures.get("comment", [])), code.start_point[0])
    digest.incomplete, digest.has_error = hides_definitions, root.has_error
    reader.release()
    return facts, digest, outline


def read_declarations(
    reader_type: type[R], language: Language, dialect: Dialect, source: bytes
) -> tuple[R, Node, dict[str, list[Node]]]:
    grammar, query, syntax = prepared(language, dialect)
    root = _parse(grammar, syntax, source)
    captures = tree_sitter.QueryCursor(query).captures(root)
    reader = reader_type(language, syntax, source)
    _open_scopes(reader, captures)
    _attach_decorators(reader, captures.get("decorator", []))
    _declare(reader, captures.get("declaration", []))
    return reader, root, captures


def _parse(grammar: tree_sitter.Language, syntax: Syntax, source: bytes) -> Node:
    parser, repaired = tree_sitter.Parser(grammar), syntax.repair(source)
    root = parser.parse(repaired).root_node
    if not root.has_error or (recovered := syntax.recover(repaired)) == repaired:
        return root
    return min(parser.parse(recovered).root_node, root, key=damage.extent)


def _attach_decorators(reader: Reader, decorators: list[Node]) -> None:
    for decorator in _in_order(decorators):
        follower = decorator.next_named_sibling
        while follower is not None and (follower.type == decorator.type or follower.is_extra):
            follower = follower.next_named_sibling
        if follower is not None:
            reader.decorated.setdefault(follower.id, []).append(decorator)


def _read_uses(reader: Reader, captures: dict[str, list[Node]]) -> None:
    reader.call_nodes = _in_order(captures.get("call", []))
    for node in reader.call_nodes:
        reader.call(node)
    reader.read_all(_in_order(captures.get("use", [])))
    for node in _in_order(captures.get("name", [])):
        reader.refer(node)
    for action in reader.later:
        action()


def _keep_to_itself(reader: Reader) -> None:
    """No other file can load a script that has no extension."""
    for drafts in (reader.scopes.file.members or {}).values():
        for draft in drafts:
            draft.flags &= ~f.EXPORTED
            if draft.kind not in f.CONTAINERS:
                draft.flags |= f.FILE_LOCAL


def _count_branches(reader: Reader, branches: list[Node]) -> None:
    for node in branches:
        function = reader.scopes.at(node.start_byte).function
        while function is not None and function.kind == "lambda":
            function = function.outer.function
        if function is not None:
            function.branches += 1


def _in_order(nodes: list[Node]) -> list[Node]:
    """Inner before outer, so that a long chain of calls is read link by link and not by recursion."""
    return sorted(nodes, key=attrgetter("end_byte"))


def _open_scopes(reader: Reader, captures: dict[str, list[Node]]) -> None:
    opening = [
        (node.start_byte, -node.end_byte, role, number, node)
        for role, nodes in captures.items()
        if role.startswith(("definition.", "scope"))
        for number, node in enumerate(nodes)
    ]
    for start, negative_end, role, _, node in sorted(opening):
        if node.id in reader.draft_of:
            continue
        scope = reader.scopes.open(start, -negative_end)
        outer = scope.parent or reader.scopes.file
        if role == "scope.conditional":
            scope.holder = outer.holder
        elif role != "scope":
            draft = reader.draft_of[node.id] = reader.draft(role.removeprefix("definition."), node, outer)
            draft.inner, scope.definition = scope, draft
            draft.body = node.child_by_field_name("body")
            if draft.kind in f.CONTAINERS:
                scope.members = {}
            elif draft.kind != "type":
                scope.function = draft
    reader.scopes.close(len(reader.source))


def _declare(reader: Reader, declarations: list[Node]) -> None:
    """Describe the definitions and read the declarations together, in source order."""
    steps = [(draft.node.start_byte, -draft.node.end_byte, draft.index, draft.node) for draft in reader.drafts]
    drafts = len(steps)
    steps += [(node.start_byte, -node.end_byte, number, node) for number, node in enumerate(declarations, drafts)]
    for _, _, number, node in sorted(steps):
        if number < drafts:
            reader.syntax.describe(reader, reader.drafts[number])
        else:
            reader.syntax.declarations[node.type](reader, node)
