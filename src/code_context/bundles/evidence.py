"""What the index knows about one area: the content of its index-only page, and where a model starts."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from code_context.bundles.activity import Activity, recent_activity
from code_context.bundles.area_parts import AreaParts
from code_context.bundles.calls import CallTrees, outermost
from code_context.bundles.families import Family
from code_context.bundles.file_kinds import file_kind
from code_context.bundles.outline import AreaOutline, is_folder_file, outline
from code_context.bundles.recipes import Recipe, find_recipes
from code_context.bundles.settings_read import SettingRead, settings_read
from code_context.bundles.uses import AreaUses, UsedSymbol, in_inline_test
from code_context.index.bridges.model import Route
from code_context.index.entry_points import EntryPoint
from code_context.index.health import Finding
from code_context.index.index import Index
from code_context.index.model import Edge, Symbol, path_of, written
from code_context.index.roles import is_test_case
from code_context.index.run_commands import commands_that_run

_LISTED = 4


class CitedUse(Struct, frozen=True):
    user: str  # The qualified name of what uses it, or the path for top-level code.
    symbol: Symbol
    edge: Edge
    area: str  # The name of the area at the far end; empty if that is this one.
    is_proven: bool = True  # Or else only a framework's convention makes it.


class SymbolReach(Struct, frozen=True):
    """A symbol and the files, tests aside, that use it in one way."""

    symbol: Symbol
    files: int
    areas: list[str]
    example: CitedUse
    has_homeless_users: bool  # Such as templates, which are in none of `areas`.


class Handler(Struct, frozen=True):
    """Routes that lead to the same code."""

    routes: list[Route]
    symbol: Symbol | None  # None if it is written in place, or is not ours.


class Evidence(Struct, frozen=True, kw_only=True):
    outline: AreaOutline
    key_symbols: list[Symbol]
    docs: dict[str, str]  # The documentation of each central file, most central first.
    entry_points: list[EntryPoint]
    handlers: list[Handler]
    settings: list[SettingRead]
    family: Family | None
    recipes: list[Recipe]
    start: Symbol | None
    calls: list[CitedUse]  # The main calls from `start`, in reading order.
    used_by: list[str]  # Area names, heaviest user first.
    most_used: list[SymbolReach]
    relies_on: list[CitedUse]  # For each area that it builds on, what it uses most there.
    contracts: list[SymbolReach]  # Types that others extend or implement.
    complex_functions: list[Symbol]
    cycle: tuple[str, ...]
    tests: list[str]
    test_commands: dict[str, list[str]]  # Each with those of `tests` that it runs.
    inline_tests: list[str]  # Central files that hold their own tests.
    activity: Activity | None  # None without history.
    findings: list[Finding] = []  # Security findings, for private pages only.


def gather(index: Index, uses: AreaUses, parts: AreaParts) -> Evidence:
    return _Gatherer(index, uses, parts).gather()


class _Gatherer:
    def __init__(self, index: Index, uses: AreaUses, parts: AreaParts) -> None:
        self._index = index
        self._graph = index.graph
        self._uses = uses
        self._parts = parts

    def gather(self) -> Evidence:
        index, uses = self._index, self._uses
        entries = [entry for entry in index.entry_points if entry.path in uses.members]
        handlers = self._handlers()
        entry_ids = {entry.symbol for entry in entries if entry.kind != "api"}
        entry_ids.update(handler.symbol.id for handler in handlers if handler.symbol)
        calls = CallTrees(self._graph, uses).main(entry_ids)
        tests = self._tests()
        own_code = [path for path in uses.sources if not file_kind(path)]
        family = self._parts.families.of(own_code)
        users = Counter(self._far_area(user) for path in uses.sources for user in uses.users(path))
        cycles = (cycle.example for cycle in index.health.cycles if uses.members.intersection(cycle.example))
        return Evidence(
            outline=outline(index, uses, self._parts),
            key_symbols=uses.key_symbols,
            docs={path: self._parts.doc(path) for path in uses.central},
            entry_points=[entry for entry in entries if entry.kind in ("main", "command")],
            handlers=handlers,
            settings=settings_read(index, own_code),
            family=family,
            recipes=[recipe for recipe in find_recipes(index, uses.sources) if not family or recipe.new != family.new],
            start=calls[0].caller if calls else None,
            calls=[
                CitedUse(written(call.caller), call.callee, call.edge, self._far_area(call.callee.path))
                for call in calls
            ],
            used_by=[name for name, _ in users.most_common() if name],
            most_used=self._most_used(),
            relies_on=self._relies_on(),
            contracts=self._contracts(),
            complex_functions=index.health.complex_functions(uses.sources, 3),
            # Importing from one's own package goes round through its folder file, and rarely does harm.
            cycle=next((cycle for cycle in cycles if not any(map(is_folder_file, cycle))), ()),
            tests=tests,
            test_commands=commands_that_run(self._graph, tests),
            inline_tests=[path for path in uses.central if self._has_inline_tests(path)],
            activity=recent_activity(index, uses.sources),
        )

    def _handlers(self) -> list[Handler]:
        alike: dict[tuple[str, str], list[Route]] = {}
        for route in self._parts.routes(self._uses.area):
            alike.setdefault((route.handler or f"{route.file}:{route.line}", route.template), []).append(route)
        return [Handler(routes, self._graph.symbol(routes[0].handler)) for routes in alike.values()]

    def _has_inline_tests(self, path: str) -> bool:
        return any(in_inline_test(symbol.id) for symbol in self._graph.symbols(path))

    def _far_area(self, path: str) -> str:
        home = self._index.areas.homes.get(path)
        return home.name if home and home.id != self._uses.area.id else ""

    def _use(self, edge: Edge, far_end: str) -> CitedUse:
        user, symbol = outermost(self._graph, edge.source), self._graph.symbol(edge.target)
        assert symbol, "An edge's target is a symbol of its graph"
        is_proven = edge in self._graph.edges_between(edge.path, symbol.path)
        return CitedUse(written(user) if user else edge.path, symbol, edge, self._far_area(far_end), is_proven)

    def _most_used(self) -> list[SymbolReach]:
        """By other areas, or in an area that stands alone, by its own files."""
        outside = [(used, [e for e in used.uses if e.path not in self._uses.members]) for used in self._uses.ranked]
        inside = [(used, list(used.uses)) for used in self._uses.ranked]
        return self._reaches(outside, _LISTED + 1) or self._reaches(inside, _LISTED - 1)

    def _contracts(self) -> list[SymbolReach]:
        subtypes = ((used, [edge for edge in used.uses if edge.kind == "inherits"]) for used in self._uses.ranked)
        return self._reaches(((used, edges) for used, edges in subtypes if len(edges) > 1), 2)

    def _reaches(self, uses: Iterable[tuple[UsedSymbol, list[Edge]]], limit: int) -> list[SymbolReach]:
        reaches: list[SymbolReach] = []
        in_use = [(used, edges) for used, edges in uses if edges]
        for used, edges in sorted(in_use, key=lambda pair: -len(pair[1]))[:limit]:
            shown = {reach.example.edge.path for reach in reaches}
            example = min(edges, key=lambda edge: self._example_order(edge, shown))
            areas = [name for name, _ in Counter(self._far_area(edge.path) for edge in edges).most_common() if name]
            homeless = any(edge.path not in self._index.areas.homes for edge in edges)
            reaches.append(SymbolReach(used.symbol, len(edges), areas, self._use(example, example.path), homeless))
        return reaches

    def _example_order(self, edge: Edge, shown: set[str]) -> tuple[bool, bool, int]:
        """A good example is a call, in a central file that no other example shows."""
        return edge.path in shown, edge.kind == "references", -len(self._graph.users(edge.path))

    def _relies_on(self) -> list[CitedUse]:
        by_area: dict[str, list[Edge]] = {}
        for path in self._uses.central:
            for edge in self._graph.edges_from(path):
                home = path_of(edge.target)
                is_binding = edge.kind in ("calls", "inherits") and not in_inline_test(edge.source)
                if is_binding and (name := self._far_area(home)) and self._uses.counts(home):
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
        own = set(self._parts.tests(self._uses.area))
        cases = filter(is_test_case, {*weights, *own, *self._uses.tests})
        return sorted(cases, key=lambda path: (path not in own, -weights[path], path))[:_LISTED]
