"""Who uses an area's code, and which of its symbols matter most. The pages and the scorer share this ranking."""

import math
from collections import Counter, defaultdict
from functools import cached_property, lru_cache

from msgspec import Struct

from code_context.bundles.file_kinds import LEADLESS, file_kind
from code_context.index.areas.model import Area
from code_context.index.index import Index
from code_context.index.model import CALLABLE_KINDS, TYPE_KINDS, Edge, Symbol
from code_context.index.roles import is_aside, is_test

KEY_SYMBOLS = 10
# Edges are read only for these many files, so the cost of a page does not grow with its area.
_CENTRAL_FILES = 24
_SAMPLED_TESTS = 30


class UsedSymbol(Struct, frozen=True):
    symbol: Symbol
    uses: tuple[Edge, ...]  # From other files that are not tests: one for each, a call where there is one.


@lru_cache(maxsize=200_000)
def is_product(path: str) -> bool:
    """Neither a test nor an example. It is asked of every link, so of the same path many times."""
    return not is_test(path) and not is_aside(path)


def in_inline_test(symbol_id: str) -> bool:
    """Within a module of tests that shares a file with the code, as is Rust's custom."""
    return "#tests." in symbol_id or symbol_id.endswith("#tests")


def namespaces(symbols: list[Symbol]) -> set[str]:
    """The qualified names of a file's modules that only wrap its types, as `module Admin` does in many files."""
    holding_types = {symbol.parent for symbol in symbols if symbol.kind in TYPE_KINDS}
    holding_logic = {symbol.parent for symbol in symbols if symbol.kind in CALLABLE_KINDS}
    wrappers = holding_types - holding_logic
    return {symbol.qualified for symbol in symbols if symbol.kind == "module" and symbol.id in wrappers}


class AreaUses:
    def __init__(self, index: Index, area: Area) -> None:
        self._graph = index.graph
        # That a handler has a route is said elsewhere.
        self._route_tables = {route.file for route in index.routes if route.handler}
        self.area = area
        self.members = frozenset(area.files)
        code = [path for path in area.files if self._graph.files[path].language] or list(area.files)
        self.tests = [path for path in code if not is_product(path) and is_test(path)]
        self.sources = sorted(set(code).difference(self.tests)) or code
        self._own = frozenset(self.sources)

    def counts(self, path: str) -> bool:
        """Tests and examples do not count as users, unless they are what the area is made of."""
        return path in self._own or is_product(path)

    def users(self, path: str) -> list[str]:
        """Templates, and files that use it only by a framework's conventions, count too."""
        proven = self._graph.users(path)
        users = (user for user in self._graph.all_users(path) if user in proven or user not in self._route_tables)
        return [user for user in users if self.counts(user)]

    @cached_property
    def central(self) -> list[str]:
        """The source files that most is built on, or that hold most logic, first."""

        def weight(path: str) -> float:
            file, users = self._graph.files[path], len(self.users(path))
            tests = len(self._graph.all_users(path)) - users
            return math.log2(2 + users + tests / 4) * math.sqrt(1 + min(file.symbols, 60) / 4 + file.complexity)

        return sorted(self.sources, key=lambda path: (file_kind(path) in LEADLESS, -weight(path), path))[
            :_CENTRAL_FILES
        ]

    @cached_property
    def neighbours(self) -> set[str]:
        """The files of other areas that use this one or that it uses."""
        graph = self._graph
        linked = {other for path in self.sources for other in (*graph.all_users(path), *graph.all_links(path))}
        return linked - self.members

    @cached_property
    def test_users(self) -> Counter[str]:
        """Test files, by how often they use the area's sources."""
        weights: Counter[str] = Counter()
        for path in self.sources:
            for user, link in self._graph.all_users(path).items():
                if not is_product(user) and is_test(user):
                    weights[user] += 1 + link.calls + link.references + link.inherits
        return Counter(dict(sorted(weights.items())))

    @cached_property
    def ranked(self) -> list[UsedSymbol]:
        """The symbols of the central files, by how widely they are used and how much they hold."""
        defined = (symbol for path in self.central for symbol in self._graph.symbols(path))
        symbols = {symbol.id: symbol for symbol in defined if not in_inline_test(symbol.id)}
        wrappers = {path: namespaces(self._graph.symbols(path)) for path in self.central}
        users = {user for path in self.central for user in self.users(path)}
        tests = {path for path, _ in self.test_users.most_common(_SAMPLED_TESTS)} - users
        uses = self._uses_of(symbols, sorted(users | tests))

        def user_weight(path: str) -> float:
            if path in tests:
                return 0.3
            return 1 if path in self.members else 1.5

        def weight(symbol: Symbol) -> float:
            reach = sum(map(user_weight, uses[symbol.id]))
            size = math.log2(2.5 + min(symbol.end_line - symbol.line, 400))
            if symbol.kind == "type":
                size *= 0.5
            total = math.log2(1.3 + reach) * size
            if not symbol.exported:
                total *= 0.6
            if symbol.parent and symbol.qualified.rpartition(".")[0] not in wrappers[symbol.path]:
                total *= 0.6
            return total

        def is_reachable(symbol: Symbol) -> bool:
            if symbol.qualified in wrappers[symbol.path]:
                return False
            parent = symbols.get(symbol.parent or "")
            return symbol.kind not in ("field", "constructor") and (not parent or parent.kind in TYPE_KINDS)

        best: dict[tuple[str, str], Symbol] = {}  # Overloads count once.
        for symbol in sorted(filter(is_reachable, symbols.values()), key=lambda symbol: (-weight(symbol), symbol.id)):
            best.setdefault((symbol.path, symbol.qualified), symbol)
        # A constant that no other file reads matters only where there is nothing else.
        notable = [symbol for symbol in best.values() if symbol.kind != "variable" or uses[symbol.id]]
        return [
            UsedSymbol(symbol, tuple(edge for edge in uses[symbol.id].values() if edge.path in users))
            for symbol in notable or best.values()
        ]

    def _uses_of(self, symbols: dict[str, Symbol], users: list[str]) -> defaultdict[str, dict[str, Edge]]:
        """By symbol id and then by using file, one use: a call where there is one."""
        uses: defaultdict[str, dict[str, Edge]] = defaultdict(dict)
        central = set(self.central)
        for path in users:
            for edge in self._graph.edges_into_any(path, central - {path}):
                if edge.target not in symbols or edge.kind == "imports":
                    continue
                known = uses[edge.target].get(path)
                is_better = known is None or (known.kind == "references" and edge.kind != "references")
                if is_better and not in_inline_test(edge.source):
                    uses[edge.target][path] = edge
        wanted = set(users)
        for symbol in symbols.values():
            for edge in self._graph.bridges_to(symbol.id):
                if edge.path in wanted and edge.path != symbol.path and edge.kind != "requests":
                    uses[symbol.id].setdefault(edge.path, edge)
        return uses

    @cached_property
    def key_symbols(self) -> list[Symbol]:
        """What a page about the area should cover. One large file does not crowd out the others."""
        seen: Counter[str] = Counter()
        places = []
        for rank, used in enumerate(self.ranked):
            seen[used.symbol.path] += 1
            places.append(((rank + 1) * seen[used.symbol.path], rank))
        return [self.ranked[rank].symbol for _, rank in sorted(places)[:KEY_SYMBOLS]]
