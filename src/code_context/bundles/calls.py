"""The tree of calls that shows most of an area's own work. Unlike a flow of the index, it stops at the border."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterator

from msgspec import Struct

from code_context.bundles.uses import AreaUses, in_inline_test
from code_context.index.graph import Graph
from code_context.index.model import TYPE_KINDS, VALUE_KINDS, Edge, Symbol

_MOST_CALLS = 10
_SAMPLED_TESTS = 30
_SIDE_PATH = re.compile(
    r"error|exception|fail|warn|debug|deprecat|assert|equals|^_*(to_?s(tring)?|str|repr|fmt|hash(code)?)_*$",
    re.IGNORECASE,
)
_SIDE_FILE = re.compile(r"(^|/)(admin|debug\w*|testing|compat|legacy)\.\w+$|/management/|\.rake$")
_DRIVER = re.compile(r"[#_]*(dispatch|handle|invoke|execute|run|serve(http)?|fetch|call)_*", re.IGNORECASE)
_ACCESSOR = re.compile(r"(get|set|is)[A-Z]")
_FUNCTIONS = ("function", "method")


class Call(Struct, frozen=True):
    caller: Symbol
    callee: Symbol
    edge: Edge


class CallTrees:
    def __init__(self, graph: Graph, uses: AreaUses) -> None:
        self._uses = uses
        self._demand = _demand(graph, uses)
        self._calls: dict[str, dict[str, Call]] = {}
        self._weights: dict[tuple[str, int], float] = {}
        self._logic: Counter[str] = Counter()  # The complexity of each function, with that of its closures.
        for path in uses.central:
            for symbol in (symbol for symbol in graph.symbols(path) if symbol.complexity):
                self._logic[(outermost(graph, symbol.id) or symbol).id] += symbol.complexity
            for call in _calls_in(graph, path):
                self._calls.setdefault(_key(call.caller), {}).setdefault(_key(call.callee), call)

    def main(self, entry_ids: Container[str]) -> list[Call]:
        """In reading order: each call is followed by what its callee calls. What drives others makes a better root."""
        callers = [next(iter(calls.values())).caller for calls in self._calls.values()]
        called = {callee for calls in self._calls.values() for callee in calls}
        ranks = {path: rank for rank, path in enumerate(self._uses.central)}

        def worth(root: Symbol) -> float:
            if root.id in entry_ids or _DRIVER.fullmatch(root.name):
                role = 2.0
            elif root.kind == "constructor":
                role = 0.6
            elif _key(root) in called:
                role = 1.0
            else:
                role = 1.2
            is_constant = root.kind in VALUE_KINDS and not root.complexity
            if is_constant or _SIDE_FILE.search(root.path):
                role *= 0.4
            return (
                role
                * math.pow(1 + self._demand[root.id], 0.2)
                * self._weight(root, 4)
                / math.pow(1 + ranks[root.path], 0.2)
            )

        return self._tree(max(callers, key=worth)) if callers else []

    def _weight(self, symbol: Symbol, ahead: int = 3) -> float:
        """How much of the area's logic a call leads to: mostly down the heaviest branch, so chains win over fans."""
        if (symbol.id, ahead) not in self._weights:
            calls = self._calls.get(_key(symbol), {}).values() if ahead else ()
            following = sorted((self._weight(call.callee, ahead - 1) for call in calls), reverse=True)
            own = math.log2(1 + max(self._logic[symbol.id], symbol.complexity, 1))
            if symbol.path not in self._uses.members:
                own *= 0.4
            total = own + sum(weight * 0.9 * 0.4**rank for rank, weight in enumerate(following))
            if _SIDE_PATH.search(symbol.name):
                total *= 0.25
            self._weights[symbol.id, ahead] = total
        return self._weights[symbol.id, ahead]

    def _tree(self, root: Symbol) -> list[Call]:
        below: dict[str, list[Call]] = {}
        depths = {root.qualified: 0}
        # A page tells functions apart by name, so a namesake in another file would close a loop.
        frontier = [call for call in self._calls[_key(root)].values() if call.callee.qualified != root.qualified]

        def priority(call: Call) -> float:
            siblings = len(below.get(call.caller.qualified, ()))
            return math.sqrt(self._weight(call.callee) / (1 + siblings)) * math.pow(0.8, depths[call.caller.qualified])

        while frontier and len(depths) <= _MOST_CALLS:
            best = max(frontier, key=priority)
            depths[best.callee.qualified] = depths[best.caller.qualified] + 1
            below.setdefault(best.caller.qualified, []).append(best)
            frontier += self._calls.get(_key(best.callee), {}).values()
            frontier = [call for call in frontier if call.callee.qualified not in depths]
        return list(_in_order(root.qualified, below))


def _demand(graph: Graph, uses: AreaUses) -> Counter[str]:
    """How often tests and other files call or request each central symbol. A side path is seldom asked for."""
    demand = Counter({used.symbol.id: len(used.uses) for used in uses.ranked})
    for path, _ in uses.test_users.most_common(_SAMPLED_TESTS):
        demand.update(edge.target for edge in graph.edges_into_any(path, uses.central) if edge.kind == "calls")
        demand.update(bridge.target for bridge in graph.bridges.uses.get(path, ()))
    return demand


def _calls_in(graph: Graph, path: str) -> Iterator[Call]:
    for edge in graph.edges_from(path):
        if edge.kind != "calls" or in_inline_test(edge.source):
            continue
        caller = outermost(graph, edge.source)
        # A decorator stands above the line of the name, and does not run when the function does.
        if not caller or caller.kind in TYPE_KINDS or edge.line < caller.line:
            continue
        callee = outermost(graph, edge.target)
        if not callee or callee.id != edge.target:  # It is a closure.
            continue
        if callee.kind in _FUNCTIONS and _key(callee) != _key(caller) and not _is_accessor(callee):
            yield Call(caller, callee, edge)


def _is_accessor(symbol: Symbol) -> bool:
    is_short = symbol.complexity <= 1 and symbol.end_line - symbol.line <= 2
    return is_short and symbol.kind == "method" and bool(_ACCESSOR.match(symbol.name))


def outermost(graph: Graph, symbol_id: str) -> Symbol | None:
    """What a closure calls counts for the function that holds it."""
    symbol = found = graph.symbol(symbol_id)
    while symbol and (symbol := graph.symbol(symbol.parent or "")):
        if symbol.kind not in TYPE_KINDS:
            found = symbol
    return found


def _key(symbol: Symbol) -> str:
    """Overloads are one function."""
    return f"{symbol.path}#{symbol.qualified}"


def _in_order(caller: str, below: dict[str, list[Call]]) -> Iterator[Call]:
    for call in sorted(below.get(caller, ()), key=lambda call: call.edge.line):
        yield call
        yield from _in_order(call.callee.qualified, below)
