"""A definition that the change adds where one of the same name stands already, and the language allows only one."""

from collections.abc import Iterator

from code_context.groups import grouped
from code_context.impact.breaks.comparison import Comparison
from code_context.impact.breaks.model import Break
from code_context.impact.breaks.side import Side
from code_context.index.model import Edge, Symbol, written
from code_context.index.roles import is_fixture
from code_context.languages import language_of
from code_context.languages.typecheck import Place, rules_of

_MAX_NAMESAKES = 50  # Only a name that may be repeated, such as `init`, has more.
_Home = tuple[str, str, str]


def find(sides: Comparison) -> Iterator[Break]:
    before, after = _Clashes(sides.before), _Clashes(sides.after)
    for added in _arrivals(sides):
        other = after.of(added)
        if other is None:
            continue
        old = sides.base.symbols_named_in(sides.change.old_path(added.path), added.name)
        if not any(each.qualified == added.qualified and before.of(each) for each in old):
            # Either may be the one that was to go.
            yield _break(added, other)
            yield _break(other, added)


def _arrivals(sides: Comparison) -> Iterator[Symbol]:
    for diff in sides.change.symbols:
        if diff.new and (diff.old is None or diff.change != "modified" or diff.old.header != diff.new.header):
            yield diff.new
    for file in sides.change.files.values():
        if file.status == "renamed":
            yield from sides.head.symbols(file.path)


class _Clashes:
    def __init__(self, side: Side) -> None:
        self._side, self._graph = side, side.graph
        self._by_package: dict[str, dict[_Home, list[Symbol]]] = {}

    def of(self, symbol: Symbol) -> Symbol | None:
        others, place_of = self._namesakes(symbol), self._place_of
        clash = rules_of(language_of(symbol.path)).clash if others and not is_fixture(symbol.path) else None
        own = place_of(symbol) if clash else None
        if clash is None or own is None or not own.source.is_as_written:
            return None
        return next((each for each in others if (place := place_of(each)) and clash(own, place)), None)

    def _place_of(self, symbol: Symbol) -> Place | None:
        return self._side.sources.place_of_symbol(symbol)

    def _namesakes(self, symbol: Symbol) -> list[Symbol]:
        """In its file and, where the folder is the package, beside it."""
        first = f"{symbol.path}#{symbol.qualified}"
        ids = [first]
        while len(ids) < _MAX_NAMESAKES and self._graph.symbol(following := f"{first}~{len(ids) + 1}"):
            ids.append(following)
        found = [other for each in ids if each != symbol.id and (other := self._graph.symbol(each))]
        if language_of(symbol.path).prefix(symbol.path):
            if symbol.name not in self._by_package:
                self._by_package[symbol.name] = grouped(self._graph.symbols_named(symbol.name), _home)
            in_package = self._by_package[symbol.name].get(_home(symbol), [])[:_MAX_NAMESAKES]
            found += (each for each in in_package if each.path != symbol.path)
        return found


def _home(symbol: Symbol) -> _Home:
    language = language_of(symbol.path)
    return language.package, language.prefix(symbol.path), symbol.qualified


def _break(symbol: Symbol, other: Symbol) -> Break:
    where = "this file" if other.path == symbol.path else f"`{other.path}`"
    reason = f"`{written(symbol)}` is also defined in {where}"
    return Break(Edge("references", symbol.id, other.id, symbol.path, symbol.line, symbol.name, reason), reason)
