"""What the index knows about one area: the content of its index-only page, and where a model starts."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from code_context.bundles.activity import Activity, recent_activity
from code_context.bundles.outline import Outline, outline
from code_context.bundles.uses import AreaUses, UsedSymbol
from code_context.index.areas.model import Area
from code_context.index.entry_points import EntryPoint, entry_at
from code_context.index.flows import Flow, Tracer
from code_context.index.health import Finding
from code_context.index.index import Index
from code_context.index.model import CALLABLE_KINDS, Edge, Symbol, path_of
from code_context.index.paths import is_test_case
from code_context.index.roles import is_aside

_LISTED = 4
_FLOW_CANDIDATES = 6


class Use(Struct, frozen=True):
    user: str  # The qualified name of what uses it, or the path for top-level code.
    symbol: Symbol
    edge: Edge
    area: str  # The name of the area at the far end; empty if that is this one.


class Reach(Struct, frozen=True):
    """A symbol and the files, tests aside, that use it in one way."""

    symbol: Symbol
    files: int
    areas: list[str]
    example: Use


class Evidence(Struct, frozen=True, kw_only=True):
    outline: Outline
    key_symbols: list[Symbol]
    docs: dict[str, str]  # The documentation of each central file, most central first.
    entry_points: list[EntryPoint]
    start: EntryPoint | None
    calls: list[Use]  # The flow from `start`, in reading order; without a start, the calls of the key symbols.
    used_by: list[str]  # Area names, heaviest user first.
    most_used: list[Reach]
    relies_on: list[Use]  # For each area that it builds on, what it uses most there.
    contracts: list[Reach]  # Types that others extend or implement.
    complex_functions: list[Symbol]
    cycle: tuple[str, ...]
    findings: list[Finding] | None  # Security findings; None if not measured, or not asked for.
    tests: list[str]
    activity: Activity | None  # None without history.

    @property
    def area(self) -> Area:
        return self.outline.area


def gather(index: Index, area: Area, *, with_findings: bool) -> Evidence:
    return _Gatherer(index, area).gather(with_findings)


class _Gatherer:
    def __init__(self, index: Index, area: Area) -> None:
        self._index = index
        self._graph = index.graph
        self._area = area
        self._uses = AreaUses(index, area)

    def gather(self, with_findings: bool) -> Evidence:
        index, uses = self._index, self._uses
        entries = [entry for entry in index.entry_points if entry.path in uses.members]
        flow = self._main_flow(entries)
        users = Counter(self._far_area(user) for path in uses.sources for user in uses.users(path))
        cycles = (cycle.example for cycle in index.health.cycles if uses.members.intersection(cycle.example))
        return Evidence(
            outline=outline(index, self._area, uses),
            key_symbols=uses.key_symbols,
            docs={path: self._graph.files[path].doc for path in uses.central},
            entry_points=[entry for entry in entries if entry.kind != "api"],
            start=flow.entry if flow else None,
            calls=self._steps(flow) if flow else self._calls_of_key_symbols(),
            used_by=[name for name, _ in users.most_common() if name],
            most_used=self._most_used(),
            relies_on=self._relies_on(),
            contracts=self._contracts(),
            complex_functions=index.health.complex_functions(uses.sources, 3),
            cycle=next(cycles, ()),
            findings=index.health.findings(uses.sources, "security") if with_findings else None,
            tests=self._tests(),
            activity=recent_activity(index, uses.sources),
        )

    def _far_area(self, path: str) -> str:
        home = self._index.areas.homes.get(path)
        return home.name if home and home.id != self._area.id else ""

    def _use(self, edge: Edge, far_end: str) -> Use:
        user, symbol = self._graph.symbol(edge.source), self._graph.symbol(edge.target)
        assert symbol, "An edge's target is a symbol of its graph"
        return Use(user.qualified if user else edge.path, symbol, edge, self._far_area(far_end))

    def _main_flow(self, entries: list[EntryPoint]) -> Flow | None:
        """The flow that shows most of the area's own work."""
        called = (used.symbol for used in self._uses.ranked if used.symbol.kind in CALLABLE_KINDS)
        busy = [entry_at("api", symbol) for symbol in called if symbol.complexity > 1]
        tracer = Tracer(self._graph)
        flows = [tracer.trace(entry) for entry in (*entries[: _FLOW_CANDIDATES // 2], *busy[:_FLOW_CANDIDATES])]

        def shown(flow: Flow) -> float:
            own = [step for step in flow.steps if step.path in self._uses.members]
            return (len(own) + len({path_of(step.callee) for step in own})) * (1 if flow.entry.kind == "api" else 1.5)

        return max((flow for flow in flows if len(flow.steps) > 2), key=shown, default=None)

    def _steps(self, flow: Flow) -> list[Use]:
        """A call out of the area ends its branch."""
        names = {flow.entry.symbol: s.qualified if (s := self._graph.symbol(flow.entry.symbol)) else flow.entry.path}
        steps = []
        for step in flow.steps:
            if step.caller in names and step.path in self._uses.members:
                edges = self._graph.edges_from(step.path)
                edge = next(edge for edge in edges if (edge.line, edge.target) == (step.line, step.callee))
                use = self._use(edge, path_of(step.callee))
                names[step.callee] = use.symbol.qualified
                steps.append(Use(names[step.caller], use.symbol, edge, use.area))
        return steps

    def _calls_of_key_symbols(self) -> list[Use]:
        calls = []
        for symbol in self._uses.key_symbols:
            edges = self._graph.edges_from(symbol.path)
            made = {
                e.target: e for e in reversed(edges) if e.kind == "calls" and symbol.line <= e.line <= symbol.end_line
            }
            leaving = (edge for edge in reversed(made.values()) if not edge.target.startswith(symbol.id))
            found = [self._use(edge, path_of(edge.target)) for edge in leaving][:3]
            calls += [Use(symbol.qualified, use.symbol, use.edge, use.area) for use in found]
        return calls[: 2 * _LISTED]

    def _most_used(self) -> list[Reach]:
        """By other areas, or in an area that stands alone, by its own files."""
        outside = [(used, [e for e in used.uses if e.path not in self._uses.members]) for used in self._uses.ranked]
        inside = [(used, list(used.uses)) for used in self._uses.ranked]
        return self._reaches(outside, _LISTED + 1) or self._reaches(inside, _LISTED - 1)

    def _contracts(self) -> list[Reach]:
        heirs = ((used, [edge for edge in used.uses if edge.kind == "inherits"]) for used in self._uses.ranked)
        return self._reaches(((used, edges) for used, edges in heirs if len(edges) > 1), 2)

    def _reaches(self, uses: Iterable[tuple[UsedSymbol, list[Edge]]], limit: int) -> list[Reach]:
        reaches: list[Reach] = []
        for used, edges in sorted((pair for pair in uses if pair[1]), key=lambda pair: -len(pair[1]))[:limit]:
            shown = {reach.example.edge.path for reach in reaches}
            example = min(edges, key=lambda edge: self._dullness(edge, shown))
            areas = [name for name, _ in Counter(self._far_area(edge.path) for edge in edges).most_common() if name]
            reaches.append(Reach(used.symbol, len(edges), areas, self._use(example, example.path)))
        return reaches

    def _dullness(self, edge: Edge, shown: set[str]) -> tuple[bool, bool, bool, int]:
        """A good example is a call, in a central file of the product that no other example shows."""
        return is_aside(edge.path), edge.path in shown, edge.kind == "references", -len(self._graph.users(edge.path))

    def _relies_on(self) -> list[Use]:
        by_area: dict[str, list[Edge]] = {}
        for path in self._uses.central:
            for edge in self._graph.edges_from(path):
                home = path_of(edge.target)
                if edge.kind in ("calls", "inherits") and (name := self._far_area(home)) and self._uses.counts(home):
                    by_area.setdefault(name, []).append(edge)
        found = []
        for edges in sorted(by_area.values(), key=lambda edges: -len(edges))[:_LISTED]:
            weights = Counter(edge.target for edge in edges)
            heaviest = max(edges, key=lambda edge: weights[edge.target] * (5 if edge.kind == "inherits" else 1))
            found.append(self._use(heaviest, path_of(heaviest.target)))
        return found

    def _tests(self) -> list[str]:
        """The area's own tests before those that merely pass through it."""
        weights = self._uses.test_users
        cases = [path for path in dict.fromkeys([*weights, *self._uses.tests]) if is_test_case(path)]
        return sorted(cases, key=lambda path: (path not in self._uses.members, -weights[path], path))[:_LISTED]
