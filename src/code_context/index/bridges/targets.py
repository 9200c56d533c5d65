"""Finds the file, the method or the constant that a name in a string stands for."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from code_context.frameworks.facts import declared_by_paths
from code_context.frameworks.rules import KindName
from code_context.index.graph import Graph
from code_context.index.model import TYPE_KINDS, Symbol
from code_context.languages import language_of
from code_context.languages.language import Language
from code_context.paths import PathTree, folder_of, nearest, stem_of

_FOLDER_MODULES = ("index", "__init__")
_ASSIGNED_STRING = re.compile(r"""=\s*["'`]([^"'`\n]*)["'`]\s*(?:[;,]|as const|//|#|$)""")
# The bases that give a controller no action.
_PLAIN_BASES = frozenset({"Base", "API", "Controller", "BaseController", "AuthorizesRequests", "ValidatesRequests"})
_CATCH_ALL = ("method_missing", "action_missing", "__call")


class Targets:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._declared: dict[KindName, dict[str, list[str]]] = {}
        self._lineages: dict[str, list[Symbol]] = {}
        self._named = cache(self._modules_named)

    def module(self, name: str, origin: str) -> str:
        """The file whose path ends with the name, in the language of `origin`. Empty unless one is nearest."""
        if name in self._graph.files:
            return name
        whole, ending = self._named(name, language_of(origin))
        chosen = whole or ending.nearest(folder_of(origin))
        return chosen[0] if len(chosen) == 1 else ""

    def _modules_named(self, name: str, language: Language) -> tuple[list[str], PathTree]:
        """Those whose whole path it is, and those whose path ends with it."""
        listed = self._modules.get("/".join(name.split("/")[-2:]), ())
        akin = [(module, path) for module, path in listed if language_of(path) is language]
        ending = [path for module, path in akin if f"/{module}".endswith(f"/{name}")]
        return [path for module, path in akin if module == name], PathTree(ending)

    @cached_property
    def _modules(self) -> dict[str, list[tuple[str, str]]]:
        """By the last segment, and by the last two."""
        modules: dict[str, list[tuple[str, str]]] = {}
        for path in self._graph.code_paths:
            names = [path.rpartition(".")[0]]
            if stem_of(path) in _FOLDER_MODULES:
                names.append(folder_of(path))
            for name in names:
                segments = name.split("/")
                for ending in {segments[-1], "/".join(segments[-2:])}:
                    modules.setdefault(ending, []).append((name, path))
        return modules

    def files_named(self, kind: KindName, name: str, origin: str) -> list[str]:
        """The templates or components of that name that lie nearest. One name may have several formats."""
        if name in self._graph.files and kind == "template":
            return [name]
        return nearest(folder_of(origin), self.declared(kind).get(name, []))

    def declared(self, kind: KindName) -> dict[str, list[str]]:
        if kind not in self._declared:
            self._declared[kind] = declared_by_paths(self._graph.files, kind)
        return self._declared[kind]

    def class_of(self, path: str) -> Symbol | None:
        """The class that a file is named after."""
        wanted = stem_of(path).replace("_", "").lower()
        return next((s for s in self._graph.symbols(path) if s.kind == "class" and s.name.lower() == wanted), None)

    def member(self, owner: Symbol, name: str) -> Symbol | None:
        if own := self._graph.symbol(f"{owner.id}.{name}"):  # The usual case needs no edges.
            return own
        members = (self._graph.symbol(f"{each.id}.{name}") for each in self.lineage(owner))
        return next(filter(None, members), None)

    def shows_every_action(self, owner: Symbol) -> bool:
        """Whether a controller can have no action but those that we see."""
        for each in self.lineage(owner):
            outside = (use for use in self._graph.unresolved(each.path) if use.kind == "inherits")
            text = self._graph.text(each.path) or ""
            is_dynamic = any(word in text for word in (*_CATCH_ALL, "define_method"))
            if is_dynamic or self._graph.files[each.path].has_error or {use.name for use in outside} - _PLAIN_BASES:
                return False
        return True

    def extends_a_library(self, owner: Symbol) -> bool:
        """Whether its chain of superclasses leads to a library's controller that has actions. Mixins do not count."""
        for each in self.lineage(owner):
            outside = (use for use in self._graph.unresolved(each.path) if use.kind == "inherits")
            if {use.name for use in outside if use.line == each.line} - _PLAIN_BASES:
                return True
        return False

    def lineage(self, owner: Symbol) -> list[Symbol]:
        """The type itself, then its bases, nearest first."""
        if owner.id not in self._lineages:
            lineage = {owner.id: owner}
            pending = [owner]
            while pending:
                bases = [base for base in self._bases(pending.pop(0)) if base.id not in lineage]
                lineage |= {base.id: base for base in bases}
                pending += bases
            self._lineages[owner.id] = list(lineage.values())
        return self._lineages[owner.id]

    def _bases(self, heir: Symbol) -> Iterator[Symbol]:
        for edge in self._graph.edges_of(heir.id):
            if edge.kind == "inherits":
                base = self._graph.symbol(edge.target)
                if base and base.kind in TYPE_KINDS:
                    yield base

    def constant(self, symbol_id: str) -> str | None:
        """The string that a variable or field is declared with."""
        symbol = self._graph.symbol(symbol_id)
        if symbol is None:
            return None
        line = (self._graph.text(symbol.path) or "").split("\n", symbol.line)[symbol.line - 1 : symbol.line]
        found = _ASSIGNED_STRING.search("".join(line))
        return found[1] if found else None
