"""Who depends on some symbols: directly, through an overridden method, or through a nearer dependent."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, partial

from msgspec import Struct

from code_context.groups import grouped
from code_context.impact.stand_ins import handlers_at, template_at
from code_context.index.graph import Graph
from code_context.index.model import CALLABLE_KINDS, VALUE_KINDS, Edge, Symbol
from code_context.index.roles import is_test

# Direct dependents are always complete. Further out, a hub would make us read the whole repository.
MAX_INDIRECT_FILES = 200
_MOST_INDIRECT_ORIGINS = 100  # More ways to the same dependents add no dependent.
_FIXED_VALUE = re.compile(r"""[A-Z]\w* ?=|\w+ = [\[({"']""")
_SUPER = re.compile(r"\bsuper\b|\bbase\.|\bparent::")
_IsFirst = Callable[[Hashable], bool]  # Whether some shared uses are asked for the first time.
_Holders = Callable[[str], dict[str, list[Edge]]]


class DependentUse(Struct, frozen=True, gc=False):
    source: str  # The dependent: a symbol id, or a path for top-level code.
    path: str
    line: int
    used: Symbol
    distance: int
    is_request: bool = False


def walk(
    graph: Graph,
    symbols: Sequence[Symbol],
    depth: int = 3,
    known: Sequence[DependentUse] = (),
    origin_of: Callable[[Symbol], Hashable] = lambda symbol: symbol.id,
) -> tuple[list[DependentUse], bool]:
    """Each dependent's uses at its least distance, nearest first, and whether the walk kept within its limit.

    `known` are direct uses that `graph` has no edge for. The walk does not go on from a test.
    Uses that symbols share, such as those of the method that they all override, are given once for each origin.
    """
    owners = {owner.id: owner for symbol in symbols for owner in _with_enclosing_functions(graph, symbol)}
    frontier, seen = list(owners.values()), set(owners)
    found = [use for use in (*known, *_made_from_fields(graph, symbols)) if use.source not in seen]
    read: set[str] = set()
    walked = set(owners)
    complete = True
    origins: dict[Hashable, set[Hashable]] = {}
    holders = cache(partial(_holder_uses, graph))

    def is_first(distance: int, symbol: Symbol, key: Hashable) -> bool:
        known, origin = origins.setdefault(key, set()), origin_of(symbol)
        if origin in known or (distance > 1 and len(known) >= _MOST_INDIRECT_ORIGINS):
            return False
        known.add(origin)
        return True

    for distance in range(1, depth + 1):
        onward = [use for use in found if use.distance == distance]
        for symbol in frontier:
            if distance > 1:
                users = graph.users(symbol.path).keys()
                if len(users) > MAX_INDIRECT_FILES or len(users | read) > MAX_INDIRECT_FILES:
                    complete = False
                    continue
                read |= users
            for edge, used in _uses_through_templates(graph, symbol, seen, partial(is_first, distance), holders):
                use = DependentUse(edge.source, edge.path, edge.line, used, distance, edge.kind == "requests")
                found.append(use)
                # A page that links to a handler does not pass the change on to whoever renders it.
                if not use.is_request or edge.source != edge.path:
                    onward.append(use)
        seen.update(use.source for use in found if use.distance == distance)
        users_reached = {user.id: user for use in onward if not is_test(use.path) for user in _users_at(graph, use)}
        frontier = [user for user in users_reached.values() if user.id not in walked]
        walked.update(users_reached)
    return found, complete


def _made_from_fields(graph: Graph, symbols: Sequence[Symbol]) -> Iterator[DependentUse]:
    """A class with no constructor of its own takes its fields as arguments, as pydantic's models do."""
    fields = {symbol.parent: symbol for symbol in reversed(symbols) if _is_given_value(symbol) and symbol.parent}
    paths = {field.path for field in fields.values()}
    constructed = {each.parent for path in paths for each in graph.symbols(path) if each.kind == "constructor"}
    for owner, field in fields.items():
        calls = (edge for edge in graph.edges_to(owner) if edge.kind == "calls" and owner not in constructed)
        yield from (DependentUse(edge.source, edge.path, edge.line, field, 1) for edge in calls)


def _is_given_value(symbol: Symbol) -> bool:
    """A field, but no constant or setting of the class."""
    return symbol.kind == "field" and not _FIXED_VALUE.match(symbol.header)


def _users_at(graph: Graph, use: DependentUse) -> Iterator[Symbol]:
    if user := graph.symbol(use.source):
        yield user
    yield from template_at(graph, use.path)
    yield from handlers_at(graph, use.path, use.line)


def _uses_through_templates(
    graph: Graph, symbol: Symbol, seen: set[str], is_first: Callable[[Symbol, Hashable], bool], holders: _Holders
) -> Iterator[tuple[Edge, Symbol]]:
    """Templates that include each other make one page, and so count as one step."""
    parts, known = [symbol], {symbol.id}
    for part in parts:
        for edge in _uses_of(graph, part, partial(is_first, part), holders):
            if edge.source in seen:
                continue
            yield edge, part
            if part.kind == "template" and edge.kind != "requests" and edge.path not in known:
                known.add(edge.path)
                parts += template_at(graph, edge.path)


def _with_enclosing_functions(graph: Graph, symbol: Symbol | None) -> Iterator[Symbol]:
    """Whoever calls a function runs the closures in it."""
    while symbol:
        yield symbol
        parent = graph.symbol(symbol.parent) if symbol.parent else None
        symbol = parent if parent and parent.kind in CALLABLE_KINDS else None


def _uses_of(graph: Graph, symbol: Symbol, is_first: _IsFirst, holders: _Holders) -> Iterator[Edge]:
    if symbol.kind not in ("template", "route"):
        yield from (edge for edge in graph.edges_to(symbol.id) if edge.kind != "imports")
    yield from graph.bridges_to(symbol.id)
    yield from _requests_through_class(graph, symbol, is_first)
    if symbol.kind == "constructor" and symbol.parent and is_first(("made", symbol.parent)):
        yield from (edge for edge in graph.edges_to(symbol.parent) if edge.kind in ("calls", "inherits"))
    if symbol.kind in CALLABLE_KINDS and symbol.parent:
        yield from _uses_through_holder(graph, symbol, holders)
        yield from _implementers(graph, symbol, is_first)
    # A test's stand-in is never what the product's own callers get.
    if symbol.kind in ("method", "property") and not is_test(symbol.path):
        yield from _uses_of_overridden(graph, symbol, is_first)


def _requests_through_class(graph: Graph, symbol: Symbol, is_first: _IsFirst) -> Iterator[Edge]:
    """A request for a view class may run any member of it. What a controller's body says holds for each action."""
    related = [symbol.parent] if symbol.parent and is_first(("requests", symbol.parent)) else []
    related += graph.bridges.actions.get(symbol.id, ())
    yield from (edge for target in related for edge in graph.bridges_to(target) if edge.kind == "requests")


def _implementers(graph: Graph, member: Symbol, is_first: _IsFirst) -> Iterator[Edge]:
    """An interface's member that nothing overrides, as a new one is, concerns every type that implements it."""
    owner = graph.symbol(member.parent or "")
    if owner is None or owner.kind != "interface":
        return
    if not any(edge.kind == "overrides" for edge in graph.edges_to(member.id)) and is_first(("heirs", owner.id)):
        yield from (edge for edge in graph.edges_to(owner.id) if edge.kind == "inherits")


def _uses_through_holder(graph: Graph, symbol: Symbol, holders: _Holders) -> Iterator[Edge]:
    """A function handed to a library, as a store's action is, comes back as a member of the variable that it is in."""
    holder = graph.symbol(symbol.parent or "")
    if holder is None or holder.kind not in VALUE_KINDS:
        return
    named = holders(holder.id).get(symbol.name, ())
    yield from named
    is_handed_over = "(" in holder.header
    if is_handed_over and not named and not graph.edges_to(symbol.id):  # The library itself calls it.
        yield from (edge for edge in graph.edges_to(holder.id) if edge.kind != "imports")


def _holder_uses(graph: Graph, holder_id: str) -> dict[str, list[Edge]]:
    """By the name of the member that each may mean."""
    edges = graph.edges_to(holder_id)
    named = grouped(edges, lambda edge: edge.source.removeprefix(f"{edge.path}#"))  # `{ quit } = slice.actions`
    for path in dict.fromkeys(edge.path for edge in edges):
        for use in graph.unresolved(path):
            if use.state != "absent":
                named.setdefault(use.name, []).append(Edge("references", use.source, "", path, use.line, use.name))
    return named


def _uses_of_overridden(graph: Graph, symbol: Symbol, is_first: _IsFirst) -> Iterator[Edge]:
    overridden = [symbol.id]
    for method in overridden:
        for edge in graph.edges_of(method):
            if edge.kind == "overrides" and edge.target != symbol.id and is_first(("overridden", edge.target)):
                overridden.append(edge.target)
                uses = [use for use in graph.edges_to(edge.target) if use.kind in ("calls", "references")]
                yield from _without_super_calls(graph, uses)


def _without_super_calls(graph: Graph, uses: list[Edge]) -> Iterator[Edge]:
    """`super().run()` in a sibling class runs the base's method, and never another override of it."""
    suspects = {use for use in uses if use.source.endswith(f".{use.name}")}
    lines = {path: text.split("\n") for path, text in graph.texts({use.path for use in suspects}).items()}
    for use in uses:
        if use not in suspects or not _SUPER.search(lines[use.path][use.line - 1]):
            yield use
