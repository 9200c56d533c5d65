"""Where execution starts: programs, commands, routes and the public API."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from typing import Literal

from msgspec import Struct

from code_context.frameworks import entry_points
from code_context.index.graph import Graph
from code_context.index.model import CALLABLE_KINDS, Symbol, path_of
from code_context.index.project import Project
from code_context.index.roles import FACADE, is_aside, is_test
from code_context.index.storage.cache import Cache
from code_context.index.storage.memo import remember_each
from code_context.redaction import redact

EntryKind = Literal["main", "command", "route", "api"]
MOST_API = 20
_SAMPLED_CLIENTS = 120


class EntryPoint(Struct, frozen=True, gc=False):
    kind: EntryKind
    label: str  # `GET /users`, a command's name, or the symbol's.
    symbol: str  # A symbol id. For an inline handler, what encloses it: a symbol id, or the path for top-level code.
    path: str
    line: int
    end_line: int


def find_entry_points(graph: Graph, project: Project, cache: Cache) -> list[EntryPoint]:
    """The kinds take turns, so that the head of the list shows every way in."""
    product = [path for path in graph.code_paths if not is_test(path) and not is_aside(path)]
    keys = {f"{graph.files[path].blob}/{path}": path for path in product}

    def look(missing: list[str]) -> dict[str, list[EntryPoint]]:
        return {key: list(_declared(graph, keys[key])) for key in missing}

    declared = remember_each(cache, "declared-entries", list(keys), list[EntryPoint], look)
    marked = [*chain.from_iterable(declared[key] for key in keys), *_registered(graph, product)]
    marked.sort(key=lambda entry: (entry.path.count("/"), entry.path, entry.line))
    distinct: dict[tuple[str, int], EntryPoint] = {}
    for entry in (*_installed(graph, project, product), *marked, *_public_api(graph, set(product))):
        distinct.setdefault((entry.path, entry.line), entry)
    by_kind = ([e for e in distinct.values() if e.kind == kind] for kind in ("main", "route", "api", "command"))
    return [entry for turn in zip_longest(*by_kind) for entry in turn if entry]


def entry_at(kind: EntryKind, symbol: Symbol, label: str = "") -> EntryPoint:
    return EntryPoint(kind, redact(label) or symbol.qualified, symbol.id, symbol.path, symbol.line, symbol.end_line)


def _installed(graph: Graph, project: Project, product: list[str]) -> Iterator[EntryPoint]:
    """The programs that manifests install."""
    scripts = [(manifest.path, script) for manifest in project.manifests for script in manifest.scripts]
    modules: dict[str, list[tuple[str, str]]] = {}
    for path in product if scripts else ():
        stem = path.rpartition(".")[0]
        for module in (stem, FACADE.sub("", stem)):
            modules.setdefault(module.rpartition("/")[2], []).append((f"/{module}", path))
    for manifest, script in scripts:
        folder = manifest[: manifest.rfind("/") + 1]
        named = modules.get(script.file.rpartition("/")[2], ())
        paths = [path for module, path in named if path.startswith(folder) and module.endswith(f"/{script.file}")]
        if path := min(paths, key=len, default=""):
            if symbol := graph.symbol(f"{path}#{script.function or 'main'}"):
                yield entry_at("main", symbol, script.name)
            else:
                yield EntryPoint("main", script.name, path, path, 1, graph.files[path].lines)


def _declared(graph: Graph, path: str) -> Iterator[EntryPoint]:
    """Functions whose name or decorator makes them an entry point."""
    for symbol in graph.symbols(path):
        if symbol.kind not in CALLABLE_KINDS:
            continue
        if symbol.name in entry_points.MAIN_NAMES and (not symbol.parent or "static" in symbol.header):
            yield entry_at("main", symbol)
        for decorator in symbol.decorators:
            if route := entry_points.route_of_decorator(decorator):
                yield entry_at("route", symbol, route if "/" in route else f"{route} {symbol.qualified}")
            elif command := entry_points.COMMAND_DECORATOR.match(decorator):
                yield entry_at("command", symbol, command["name"] or "")


def _registered(graph: Graph, product: list[str]) -> Iterator[EntryPoint]:
    """Handlers that a call hands to a framework, by name or inline."""
    paths = [path for path in product if any(map(entry_points.REGISTERING_PACKAGE.search, graph.packages(path)))]
    for path, text in graph.texts(paths).items():
        lines = text.split("\n")
        for number, line in enumerate(lines, 1):
            if not (found := entry_points.registration(line)):
                continue
            kind: EntryKind = "route" if found.is_route else "command"
            uses = [edge for edge in graph.edges_from(path) if edge.line == number and edge.kind == "references"]
            handlers = [s for edge in uses if (s := graph.symbol(edge.target)) and s.kind in (*CALLABLE_KINDS, "class")]
            enclosing = graph.symbol_at(path, number)
            if found.inline:
                label = redact(found.label) or (enclosing.qualified if enclosing else path)
                yield EntryPoint(kind, label, enclosing.id if enclosing else path, path, number, _end(lines, number))
            elif handlers:
                yield entry_at(kind, handlers[-1], found.label)


def _end(lines: list[str], first: int) -> int:
    """The last line of what is indented under line `first`."""
    deeper = re.compile(rf"\s{{{len(lines[first - 1]) - len(lines[first - 1].lstrip()) + 1}}}|\s*$")
    return next((number for number in range(first, len(lines)) if not deeper.match(lines[number])), len(lines))


def _public_api(graph: Graph, product: set[str]) -> list[EntryPoint]:
    """The exported code that tests and examples call most, and what the outermost package hands on."""
    clients = [path for path in graph.code_paths if path not in product and graph.links(path)]
    # Sampling by a hash of the path keeps the same clients from one commit to the next.
    clients.sort(key=lambda path: (zlib.crc32(path.encode()), path))
    votes: Counter[str] = Counter()
    for path in clients[:_SAMPLED_CLIENTS]:
        votes.update(graph.targets(path, "calls"))
    facades = [path for path in product if FACADE.search(path.rpartition(".")[0])]
    outermost = min((path.count("/") for path in facades), default=0)
    for path in sorted(path for path in facades if path.count("/") == outermost)[:_SAMPLED_CLIENTS]:
        offered = graph.targets(path, "imports")
        votes.update(dict.fromkeys(offered | {symbol.id for symbol in graph.symbols(path) if not symbol.parent}, 2))
    ranked = sorted((target for target in votes if path_of(target) in product), key=lambda s: (-votes[s], s))
    symbols = (graph.symbol(target) for target in ranked if not entry_points.INTERNAL.search(target))
    public = filter(_is_worth_showing, filter(None, symbols))
    distinct: dict[str, EntryPoint] = {}
    for symbol in islice(public, MOST_API):
        members = (s for s in graph.symbols(symbol.path) if s.parent == symbol.id and s.kind in CALLABLE_KINDS)
        for entry in (*(member for member in members if member.name in entry_points.INVOKED_NAMES), symbol):
            distinct.setdefault(entry.qualified, entry_at("api", entry))
    return list(distinct.values())


def _is_worth_showing(symbol: Symbol) -> bool:
    if not symbol.exported or symbol.kind == "constructor":
        return False
    return symbol.kind == "class" or symbol.complexity > 1
