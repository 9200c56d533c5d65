"""The lines where a change may leave a type or a key wrong, and the faults there that the base did not have.

These are the lines that it edits, and the functions that use a definition whose declaration it edits.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from tree_sitter import Node

from code_context.impact.breaks.comparison import Comparison
from code_context.impact.breaks.model import Break
from code_context.impact.symbols import SymbolDiff
from code_context.index.graph import Graph
from code_context.index.model import TYPE_KINDS, Edge, Symbol
from code_context.index.roles import is_fixture
from code_context.languages import language_of
from code_context.languages.typecheck import Mismatch, Source, TypeRules, rules_of

Check = Callable[[TypeRules, Source, Node], Iterator[Mismatch]]
_MAX_USERS = 200  # Unchanged files. Each is parsed again.
_LONGEST_RECORD = 40  # In lines.
_STEPS = 3  # From a type, through the declarations that name it.


class Suspects:
    def __init__(self, sides: Comparison) -> None:
        self._sides = sides

    def breaks(self, checks: Sequence[Check]) -> Iterator[Break]:
        sides = self._sides
        sides.head.texts(self._lines)  # In one process.
        for path, lines in self._lines.items():
            source = sides.after.sources.open(path)
            if source is None:
                continue
            miscounted = _miscounted(sides.head, path)
            nodes = [node for node in _nodes_on(source, lines) if node.start_point[0] + 1 not in miscounted]
            for check in checks:
                if found := _mismatches(check, source, nodes):
                    yield from (self._break(path, each) for each in self._new(check, path, found))
            sides.after.sources.close(path)

    def _new(self, check: Check, path: str, found: list[Mismatch]) -> list[Mismatch]:
        """What the base had too is an old fault, or something that these rules get wrong."""
        sides, old_path = self._sides, self._sides.change.old_path(path)
        if old_path not in sides.base.files:
            return found
        before = sides.before.sources.open(old_path)
        if before is None:
            return []
        old = _mismatches(check, before, _nodes_on(before, None))
        reasons, lines = {each.reason for each in old}, set(map(_line, old))
        return [each for each in found if each.reason not in reasons and sides.old_line(path, _line(each)) not in lines]

    def _break(self, path: str, found: Mismatch) -> Break:
        line = _line(found)
        user = self._sides.head.symbol_at(path, line)
        use = Edge("references", user.id if user else path, "", path, line, found.name, found.reason)
        origin = found.origin
        cause = self._redeclared.get((origin.source.path, origin.name.start_point[0] + 1)) if origin else None
        return Break(use, found.reason, cause, doubt=found.doubt)

    @cached_property
    def _redeclared(self) -> dict[tuple[str, int], SymbolDiff]:
        diffs = self._sides.change.symbols
        return {(diff.new.path, diff.new.line): diff for diff in diffs if diff.new and _is_redeclared(diff)}

    @cached_property
    def _lines(self) -> dict[str, set[int]]:
        sides = self._sides
        change, head = sides.change, sides.head
        lines: dict[str, set[int]] = defaultdict(set)
        for path, file in change.files.items():
            for hunk in (file.hunks or ()) if sides.is_parsed(path) else ():
                lines[path].update(hunk.new_lines or (hunk.new_start,))
        most = len(lines) + _MAX_USERS
        for path, span in self._spans_of_users():
            if path in lines or (len(lines) < most and _has_rules(head, path)):
                lines[path].update(span)
            elif _has_rules(head, path):
                sides.cut_short = True
        edited = {diff.symbol.path for diff in self._redeclared.values() if diff.old}
        wanted = (path for path, found in lines.items() if path in edited or _may_mismatch(head, path, found))
        return {path: lines[path] for path in wanted if _has_rules(head, path)}

    def _spans_of_users(self) -> Iterator[tuple[str, range]]:
        head = self._sides.head
        changed = {symbol.id: symbol for symbol in self._changed_declarations() if _has_rules(head, symbol.path)}
        yield from ((symbol.path, _span(symbol)) for symbol in changed.values())
        seen = set(changed)
        for _ in range(_STEPS):
            edges = [edge for symbol_id in changed for edge in head.edges_to(symbol_id) if edge.kind != "imports"]
            following = {}
            for edge in edges:
                user = head.symbol(edge.source)
                is_local = user is not None and user.kind not in TYPE_KINDS
                yield edge.path, _span(user) if user and is_local else range(edge.line, edge.line + 1)
                if user and user.id not in seen and _passes_on(changed[edge.target], edge, user):
                    seen.add(user.id)
                    following[user.id] = user
            changed = following

    def _changed_declarations(self) -> Iterator[Symbol]:
        """In the head. A type counts as changed when one of its fields does, and a constant when any member does."""
        change, head = self._sides.change, self._sides.head
        for diff in filter(_is_redeclared, change.symbols):
            if diff.old and diff.new:
                yield diff.new
            for member in filter(None, (diff.old, diff.new)):
                path = change.new_path(member.path) if member is diff.old else member.path
                owner = head.symbol(f"{path}#{member.qualified.rpartition('.')[0]}")
                if owner and (member.kind == "field" or owner.kind == "variable"):
                    yield owner


def _is_redeclared(diff: SymbolDiff) -> bool:
    if diff.old is None or diff.new is None or diff.change == "moved" or diff.symbol.kind in TYPE_KINDS:
        return True
    if diff.symbol.kind == "variable" and rules_of(language_of(diff.symbol.path)).has_untyped_literals:
        return True  # Its keys are its type.
    return (diff.old.header, diff.old.parameters) != (diff.new.header, diff.new.parameters)


def _passes_on(target: Symbol, edge: Edge, user: Symbol) -> bool:
    """Whether the user's declaration names the type, so that its own users may fill one in without naming it."""
    if target.kind == "enum":  # A `case` names only the constant.
        return user.kind not in TYPE_KINDS and edge.name in user.header
    if target.kind not in TYPE_KINDS or not rules_of(language_of(edge.path)).has_untyped_literals:
        return False
    return user.kind in TYPE_KINDS or edge.name in user.header


def _span(symbol: Symbol) -> range:
    return range(symbol.line, (symbol.line if symbol.kind in TYPE_KINDS else symbol.end_line) + 1)


def _has_rules(graph: Graph, path: str) -> bool:
    file = graph.files.get(path)
    if file is None or not file.language or is_fixture(path):
        return False
    language = language_of(path)
    dialect = language.dialects.get(file.read_as)
    return (
        dialect is not None and dialect.checks_arguments and bool(rules_of(language).types or rules_of(language).keys)
    )


def _may_mismatch(graph: Graph, path: str, lines: set[int]) -> bool:
    """A file is opened only if the functions on these lines use a definition of ours that states a type."""
    functions = (each for each in graph.symbols(path) if each.kind not in TYPE_KINDS)
    touched = {each.id: not lines.isdisjoint(_span(each)) for each in functions}
    for edge in graph.edges_from(path):
        is_touched = touched.get(edge.source)
        if is_touched is None:
            is_touched = not lines.isdisjoint(range(edge.line, edge.line + _LONGEST_RECORD))
        target = graph.symbol(edge.target) if edge.kind != "imports" and is_touched else None
        if target and (target.kind in TYPE_KINDS or _states_types(target)):
            return True
    return False


def _states_types(symbol: Symbol) -> bool:
    rules = rules_of(language_of(symbol.path))
    return bool(rules.types) and rules.states_types(symbol.header)


def _miscounted(graph: Graph, path: str) -> set[int]:
    """A call with the wrong number of arguments has its own row."""
    return {edge.line for edge in graph.edges_from(path) if edge.misfit}


def _line(found: Mismatch) -> int:
    return found.node.start_point[0] + 1


def _mismatches(check: Check, source: Source, nodes: list[Node]) -> list[Mismatch]:
    rules = rules_of(language_of(source.path))
    return [found for node in nodes for found in check(rules, source, node)]


def _nodes_on(source: Source, lines: set[int] | None) -> list[Node]:
    """Those that touch one of the lines; with None, all."""
    nodes = [source.root]
    for node in nodes:
        for inner in node.named_children:
            span = range(inner.start_point[0] + 1, inner.end_point[0] + 2)
            if inner.child_count and (lines is None or not lines.isdisjoint(span)):
                nodes.append(inner)
    return nodes
