"""Public definitions that are gone, or whose signature changed. Code outside the repository may use them."""

import re
from collections.abc import Callable
from functools import cache, partial

from code_context.impact.change import Change
from code_context.impact.model import ApiChange
from code_context.impact.reachable import still_reachable
from code_context.impact.symbols import SymbolDiff
from code_context.index.graph import Graph
from code_context.index.model import Symbol, written
from code_context.index.roles import is_aside, is_test
from code_context.languages import language_of
from code_context.languages.checks import checks_of
from code_context.paths import ancestors, folder_of

_HARMLESS = "now also takes"
_PRIVATE_PATH = re.compile(r"(^|/)(internal|private|impl|cmd|scripts?|tools?|_[^_/][^/]*)(/|$)")


def api_changes(change: Change) -> list[ApiChange]:
    gone = {diff.old.id for diff in change.symbols if diff.old and diff.change in ("removed", "renamed", "moved")}
    is_for_tests = cache(lambda path: checks_of(path).is_built_only_for_tests(path, change.base.graph.text))
    open_types = cache(partial(_with_unseen_bases, change.head.graph))
    found = []
    for diff in change.symbols:
        if diff.old is None or not _is_public(diff.old) or diff.old.parent in gone:
            continue
        reason = _reason(change, diff, diff.old, open_types)
        if reason and not is_for_tests(diff.old.path) and not _has_private_owner(change.base.graph, diff.old):
            found.append((diff, diff.old, reason))
    if not found:
        return []
    found.sort(key=lambda each: each[2].startswith(_HARMLESS))
    places = change.locate_symbols([diff for diff, _, _ in found])
    in_library = _library_test(change.base.graph)
    rows = []
    for (_, old, reason), place in zip(found, places, strict=True):
        breaks_users = not reason.startswith(_HARMLESS) and in_library(old.path)
        rows.append(ApiChange(place.path, place.line, place.commit, written(old), reason, breaks_users))
    return rows


def _library_test(graph: Graph) -> Callable[[str], bool]:
    """The nearest manifest decides. What has routes is an application, whatever its manifest says."""
    from code_context.ecosystems.published import MANIFEST_NAME, is_library

    manifests: dict[str, list[str]] = {}
    for path in graph.files:
        folder, _, name = path.rpartition("/")
        if MANIFEST_NAME.fullmatch(name):
            manifests.setdefault(folder, []).append(path)

    def package_of(path: str) -> str | None:
        return next((folder for folder in ancestors(folder_of(path)) if folder in manifests), None)

    applications = set(map(package_of, {route.file for route in graph.bridges.routes}))

    @cache
    def is_published(package: str | None) -> bool:
        if package is None or package in applications:
            return False
        return any(is_library(path.rpartition("/")[2], text) for path, text in graph.texts(manifests[package]).items())

    return lambda path: not _PRIVATE_PATH.search(path) and is_published(package_of(path))


def _is_public(symbol: Symbol) -> bool:
    return symbol.exported and not is_test(symbol.path) and not is_aside(symbol.path)


def _has_private_owner(graph: Graph, symbol: Symbol) -> bool:
    """Of a method that is declared apart from its type, as in Go. A type that embeds the owner may offer the method."""
    owner = symbol.qualified.rpartition(".")[0]
    if symbol.parent or not owner:
        return False
    nearby = (each for each in graph.symbols_named(owner) if _shares_names(symbol.path, each.path))
    owners = graph.symbols_named_in(symbol.path, owner) or list(nearby)
    if not owners or any(each.exported for each in owners):
        return False
    return not any(edge.kind == "inherits" for each in owners for edge in graph.edges_to(each.id))


def _with_unseen_bases(graph: Graph, path: str) -> set[str]:
    return {use.source for use in graph.unresolved(path) if use.kind == "inherits"}


def _reason(change: Change, diff: SymbolDiff, old: Symbol, open_types: Callable[[str], set[str]]) -> str:
    new = diff.new
    if new is None:
        if still_reachable(change, old):
            return ""
        may_inherit = old.parent in open_types(change.new_path(old.path))
        return "removed, unless inherited" if may_inherit else "removed"
    if diff.change == "renamed":
        return "" if still_reachable(change, old) else f"renamed to `{new.name}`"
    if not new.exported:
        return "no longer public"
    if diff.change == "moved":
        return "" if _shares_names(old.path, new.path) or still_reachable(change, old) else f"moved to `{new.path}`"
    return _signature_change(old, new)


def _shares_names(path: str, other: str) -> bool:
    """Whether callers find a name alike in either file, as within a Go package."""
    return language_of(path).global_names and folder_of(path) == folder_of(other)


def _signature_change(old: Symbol, new: Symbol) -> str:
    if old.parameters is None or new.parameters is None:
        return ""
    before = {parameter.name: parameter for parameter in old.parameters}
    after = {parameter.name: parameter for parameter in new.parameters}
    if [(p.kind, p.optional) for p in old.parameters] == [(p.kind, p.optional) for p in new.parameters]:
        # Only names or their order differ, which matters where callers may pass arguments by name.
        pairs = zip(old.parameters, new.parameters, strict=True)
        if not any(a.name != b.name and a.kind in ("either", "keyword") for a, b in pairs):
            return ""
    needed = [n for n, p in after.items() if not p.optional and not p.kind.startswith("rest")]
    required = [name for name in needed if name not in before or before[name].optional]
    parts = {
        "now requires": required,
        "no longer takes": [name for name in before if name not in after],
        _HARMLESS: [name for name in after if name not in before and name not in required],
    }
    told = [f"{verb} {', '.join(f'`{name}`' for name in names)}" for verb, names in parts.items() if names]
    return "; ".join(told) or "parameters changed"
