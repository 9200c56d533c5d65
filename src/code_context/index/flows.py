"""What runs after an entry point: a small tree of the calls that matter most."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from code_context.index.entry_points import EntryPoint
from code_context.index.graph import Graph
from code_context.index.model import Edge, path_of

MOST_FLOWS = 40
MOST_STEPS = 12
_MOST_DEPTH = 6
_BRANCHES = 3
_LEAST_STEPS = 2


class Step(Struct, frozen=True, gc=False):
    caller: str  # A symbol id, or a path for top-level code.
    callee: str  # A symbol id.
    path: str  # With `line`, the call site.
    line: int
    depth: int  # 1 for a call that the entry point makes itself.


class Flow(Struct, frozen=True):
    entry: EntryPoint
    steps: tuple[Step, ...]  # In reading order: each step is followed by what its callee calls.

    @property
    def symbols(self) -> set[str]:
        return {self.entry.symbol, *(step.callee for step in self.steps)}

    @property
    def paths(self) -> set[str]:
        return {self.entry.path, *(path_of(step.callee) for step in self.steps)}


def main_flows(graph: Graph, entry_points: list[EntryPoint]) -> list[Flow]:
    tracer = Tracer(graph)
    flows = (tracer.trace(entry) for entry in entry_points[: MOST_FLOWS * 5])
    return list(islice((flow for flow in flows if len(flow.steps) >= _LEAST_STEPS), MOST_FLOWS))


class Tracer:
    """Follows proven calls only, and prefers callees that go on to do the most."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._calls_in: dict[str, dict[str, list[Edge]]] = {}
        self._reach: dict[tuple[str, int], float] = {}

    def trace(self, entry: EntryPoint) -> Flow:
        own = [edge for edge in self._calls(entry.symbol, entry.path) if entry.line <= edge.line <= entry.end_line]
        seen = {entry.symbol}
        below: dict[str, list[Step]] = {}
        frontier = self._candidates(entry.symbol, own, 1)
        while frontier and len(seen) <= MOST_STEPS:
            step = max(frontier, key=lambda step: self._weight(step.callee) / (1 + len(below.get(step.caller, ()))))
            frontier.remove(step)
            if step.callee not in seen:
                seen.add(step.callee)
                below.setdefault(step.caller, []).append(step)
                if step.depth < _MOST_DEPTH:
                    frontier += self._candidates(step.callee, self._calls(step.callee), step.depth + 1)
        return Flow(entry, tuple(_in_reading_order(entry.symbol, below)))

    def _candidates(self, caller: str, edges: list[Edge], depth: int) -> list[Step]:
        first_calls = {edge.target: edge for edge in reversed(edges)}.values()
        best = sorted(first_calls, key=lambda edge: (-self._weight(edge.target), edge.line))[:_BRANCHES]
        return [Step(caller, edge.target, edge.path, edge.line, depth) for edge in best]

    def _weight(self, symbol_id: str, ahead: int = 2) -> float:
        """How much logic a call leads to."""
        if (symbol_id, ahead) not in self._reach:
            symbol = self._graph.symbol(symbol_id)
            callees = {edge.target for edge in self._calls(symbol_id)} if ahead else set()
            following = sorted(self._weight(callee, ahead - 1) for callee in callees)
            own = (symbol.complexity if symbol else 0) ** 0.5
            self._reach[symbol_id, ahead] = own + 0.7 * sum(following[-_BRANCHES:])
        return self._reach[symbol_id, ahead]

    def _calls(self, symbol_id: str, path: str = "") -> list[Edge]:
        """Making an instance runs the class's constructor."""
        path = path or path_of(symbol_id)
        if path not in self._calls_in:
            by_source = self._calls_in[path] = {}
            symbols = self._graph.symbols(path)
            made = {s.id: s.parent for s in symbols if s.kind == "constructor" and s.parent}
            decorated = {line for s in symbols if s.decorators for line in range(s.first_line, s.line)}
            # One call can have several targets, such as a class and its constructor. The outermost stands for them.
            calls = (
                edge for edge in self._graph.edges_from(path) if edge.kind == "calls" and edge.line not in decorated
            )
            sites = {(e.line, e.name, e.source): e for e in sorted(calls, key=lambda e: (e.line, -len(e.target)))}
            for edge in sites.values():
                by_source.setdefault(edge.source, []).append(edge)
                if edge.source in made:
                    by_source.setdefault(made[edge.source], []).append(edge)
        return self._calls_in[path].get(symbol_id, [])


def _in_reading_order(caller: str, below: dict[str, list[Step]]) -> Iterator[Step]:
    for step in sorted(below.get(caller, ()), key=lambda step: step.line):
        yield step
        yield from _in_reading_order(step.callee, below)
