"""Reads the names that each file mentions, once for each blob."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from hashlib import blake2b

from msgspec.structs import replace

from code_context.frameworks.catalog import dotted_paths
from code_context.frameworks.rules import Fact, FileText, KindName
from code_context.frameworks.templates import TEMPLATES
from code_context.index.bridges.files import marked_folders
from code_context.index.graph import Graph
from code_context.index.roles import is_document, is_migration, is_test
from code_context.index.screening import GENERATED
from code_context.index.storage.cache import Cache
from code_context.index.storage.memo import remember_each
from code_context.index.workers import spread
from code_context.paths import folders_above

_HAS_DOTTED_PATHS = (".py", "pyproject.toml", ".xml")
_OTHER_CLIENTS = (".vue", ".svelte", ".astro", ".kt", ".swift", ".dart")  # Read whether or not they are parsed.
_IN_TEMPLATES: tuple[KindName, ...] = ("template", "view", "member", "helper")
_NAMED_ROUTES: tuple[KindName, ...] = ("route_name", "endpoint")
_IN_PROCESS_BYTES = 600_000  # Below this much text, starting workers costs more than it saves.
_Kinds = tuple[KindName, ...]


class Mentions:
    """A repository pays only for the kinds of name that could lead anywhere in it."""

    def __init__(self, graph: Graph, cache: Cache, has_routes: bool, workers: int) -> None:
        self._workers = workers
        self._graph, self._cache, self._has_routes = graph, cache, has_routes
        self._is_template = re.compile(TEMPLATES).search
        self.nuxt_roots = marked_folders(graph, r"nuxt\.config\.")

    @cached_property
    def _has_templates(self) -> bool:
        return any(self._is_template(path) and not is_test(path) for path in self._graph.files)

    @property
    def setting(self) -> str:
        """While this stays the same, so do the kinds that are read in each file."""
        return repr((self._has_routes, self._has_templates, sorted(self.nuxt_roots)))

    def read(self, paths: Iterable[str]) -> dict[str, list[Fact]]:
        kinds = {path: wanted for path in paths if (wanted := self._kinds(path))}
        keys = {self._key(path, wanted): path for path, wanted in kinds.items()}

        def read_each(batch: Sequence[str]) -> Iterator[list[Fact]]:
            texts = self._graph.texts(keys[key] for key in batch)
            return (_facts(keys[key], texts.get(keys[key], ""), kinds[keys[key]]) for key in batch)

        def read(missing: list[str]) -> dict[str, list[Fact]]:
            if sum(self._graph.files[keys[key]].size for key in missing) < _IN_PROCESS_BYTES:
                return dict(zip(missing, read_each(missing), strict=True))
            for wanted in set(kinds.values()):
                _facts("", "", wanted)  # Imports the rules, for every worker to inherit.
            return spread(read_each, missing, self._workers)

        found = remember_each(self._cache, "mentions", list(keys), list[Fact], read)
        return {path: found[key] for key, path in keys.items() if found[key]}

    def _key(self, path: str, kinds: _Kinds) -> str:
        inputs = blake2b(repr((path, kinds)).encode(), digest_size=12)
        return f"{self._graph.files[path].blob}/{inputs.hexdigest()}"

    def _kinds(self, path: str) -> _Kinds:
        file = self._graph.files[path]
        if file.skipped == GENERATED:  # A generated client still breaks with its server.
            return ("request",) if self._has_routes else ()
        if file.skipped or is_document(path) or is_migration(path):
            return ()
        kinds: list[KindName] = ["dotted"] if path.endswith(_HAS_DOTTED_PATHS) else []
        is_template = bool(self._is_template(path))
        if not (file.language or is_template or path.endswith(_OTHER_CLIENTS)):
            return tuple(kinds)
        if self._has_templates:
            kinds += _IN_TEMPLATES
        if self._has_routes:
            kinds.append("address" if is_test(path) else "request")
        if self._has_routes and (is_template or is_test(path)):
            kinds += _NAMED_ROUTES
        if self.nuxt_roots and not self.nuxt_roots.isdisjoint((*folders_above(path), "")):
            kinds += ("auto_import", "component")
        return tuple(kinds)


def _facts(path: str, text: str, kinds: _Kinds) -> list[Fact]:
    """A template is one user, so its first mention of a name is enough."""
    if kinds == ("dotted",):  # All that a library has. It need not load the rest of the catalog.
        rules = (rule for rule in dotted_paths.MENTIONS if re.search(rule.files, path))
        return [fact for rule in rules for fact in rule.facts(FileText(path, text))]
    from code_context.frameworks.facts import mentions

    facts = mentions(path, text, kinds)
    lines = text.split("\n") if facts else []
    facts = [_with_verb(fact, lines[fact.line - 1]) if fact.kind in _NAMED_ROUTES else fact for fact in facts]
    if not re.search(TEMPLATES, path):
        return facts
    firsts: dict[tuple[str, str, str], Fact] = {}
    for fact in facts:
        firsts.setdefault((fact.kind, fact.name, fact.verb), fact)
    return list(firsts.values())


def _with_verb(fact: Fact, line: str) -> Fact:
    """Rails gives one name to the routes that show, update and destroy."""
    from code_context.frameworks.catalog.requests import verb_in

    usual = "POST" if re.search(r"\bform_|\bbutton_to\b", line) else ""
    return replace(fact, verb=verb_in(line[:500]) or usual)
