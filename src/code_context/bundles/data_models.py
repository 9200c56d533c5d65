"""The classes that an ORM stores."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

from code_context.bundles.uses import is_product
from code_context.index.graph import Graph
from code_context.index.model import TYPE_KINDS, Symbol
from code_context.index.roles import is_migration

_LIKELY_FILE = re.compile(r"model|entit|record", re.IGNORECASE)
_ORM_PACKAGE = re.compile(
    r"django\.db|sqlalchemy|sqlmodel|peewee|persistence|typeorm|sequelize|mikro-orm|room|Doctrine"
    r"|\bgorm\b|\bxorm\b|uptrace/bun"
)
_STORED_BASE = re.compile(r"\b(models|db|peewee)\.Model\b|\bAbstract(Base)?User\b|\bActiveRecord::Base\b|\btable=True")
_PLAIN_BASE = re.compile(r"(extends |\()(\w*Model|Authenticatable)\b(?<!BaseModel)(?<!SQLModel)")
_PLAIN_BASE_IMPORT = re.compile(r"Illuminate\\(Database\\Eloquent\\Model|Foundation\\Auth\\User)\b|['\"]sequelize")
_STORED_MARK = re.compile(r"(ORM\\)?Entity\b")
_STORED_STRUCT = re.compile(r'[`\s](gorm|sql|xorm|bun):"|^\s*(gorm\.Model|bun\.BaseModel)\b', re.MULTILINE)
_CONTEXT_FILE = re.compile(r"(Context|Db)\w*(\.\w+)?\.cs$")
_TABLE_PROPERTY = re.compile(r"\bDbSet<(?:\w+\.)*(\w+)>")
_BASE_NAME = re.compile(r"(Application|Base|Abstract)\w*|\w*(Base|Mixin)|Model")


def find_models(graph: Graph) -> list[Symbol]:
    """The most used first. The bases that a project puts between the ORM and its models are left out."""
    found = {
        symbol.id: symbol
        for path in graph.code_paths
        if _may_hold_models(graph, path)
        for symbol in graph.symbols(path)
        if symbol.kind == "class" and _is_stored(graph, symbol)
    }
    found |= {symbol.id: symbol for symbol in (*_tagged_structs(graph), *_entities_of_contexts(graph))}
    waiting = list(found.values())
    bases = set()
    heirs_in = cache(partial(_heirs_by_base, graph))
    while waiting:
        base = waiting.pop()
        for heir in heirs_in(base.path).get(base.id, ()):
            bases.add(base.id)
            if heir.id not in found:
                found[heir.id] = heir
                waiting.append(heir)
    models = (symbol for symbol in found.values() if not _is_only_a_base(symbol, has_heirs=symbol.id in bases))
    return sorted(models, key=lambda symbol: (-len(graph.users(symbol.path)), symbol.line - symbol.end_line, symbol.id))


def _may_hold_models(graph: Graph, path: str) -> bool:
    is_likely = _LIKELY_FILE.search(path) or any(map(_ORM_PACKAGE.search, graph.packages(path)))
    return bool(is_likely) and is_product(path) and not is_migration(path)


def _is_stored(graph: Graph, symbol: Symbol) -> bool:
    if _STORED_BASE.search(symbol.header) or any(map(_STORED_MARK.match, symbol.decorators)):
        return True
    if graph.symbol(f"{symbol.id}.__tablename__"):
        return True
    # Many libraries have a `Model`, so the import decides.
    return bool(_PLAIN_BASE.search(symbol.header) and _PLAIN_BASE_IMPORT.search(graph.text(symbol.path) or ""))


def _tagged_structs(graph: Graph) -> Iterator[Symbol]:
    """Go's ORMs need no base, so a struct is known only if it has their tags or embeds their model."""
    paths = (path for path in graph.code_paths if path.endswith(".go") and _may_hold_models(graph, path))
    for path, text in graph.texts(paths).items():
        lines = text.split("\n")
        for symbol in graph.symbols(path):
            if symbol.kind == "class" and _STORED_STRUCT.search("\n".join(lines[symbol.line : symbol.end_line])):
                yield symbol


def _entities_of_contexts(graph: Graph) -> Iterator[Symbol]:
    """Entity Framework stores the classes that a context has a `DbSet` of."""
    for path in filter(is_product, filter(_CONTEXT_FILE.search, graph.code_paths)):
        stored = {name for symbol in graph.symbols(path) for name in _TABLE_PROPERTY.findall(symbol.header)}
        for target in {edge.target for edge in graph.edges_from(path) if edge.name in stored}:
            if (symbol := graph.symbol(target)) and symbol.kind in TYPE_KINDS:
                yield symbol


def _heirs_by_base(graph: Graph, path: str) -> dict[str, list[Symbol]]:
    """Of the classes of one file."""
    users = [user for user, link in graph.users(path).items() if link.inherits and is_product(user)]
    heirs = defaultdict(list)
    own = (user for user in (path, *users) if not is_migration(user))
    for edge in (edge for user in own for edge in graph.edges_between(user, path)):
        # A Go struct that embeds a model is as often a form or a response.
        if edge.kind == "inherits" and (heir := graph.symbol(edge.source)) and not heir.path.endswith(".go"):
            heirs[edge.target].append(heir)
    return heirs


def _is_only_a_base(symbol: Symbol, has_heirs: bool) -> bool:
    if "abstract " in symbol.header or symbol.name == "ApplicationRecord":
        return True
    return has_heirs and bool(_BASE_NAME.fullmatch(symbol.name))
