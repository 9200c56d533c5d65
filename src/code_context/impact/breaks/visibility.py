"""Uses that an access modifier shuts out. They still resolve, so the graph alone shows no fault."""

import re
from collections.abc import Iterator

from code_context.impact.breaks.comparison import Comparison
from code_context.impact.breaks.model import Break
from code_context.index.model import Edge, Symbol, written
from code_context.languages import language_of
from code_context.languages.checks import Access, checks_of

_MODIFIER = re.compile(r"\b(?:public|protected|private|pub)\b")
_ANNOTATION = re.compile(r"@\w+\([^)]*\)|^#?\[[^\]]*\]")
_END_OF_MODIFIERS = re.compile(r"[({=]")


def find(sides: Comparison) -> Iterator[Break]:
    yield from _shut_out(sides)
    for path in sides.change.files:
        if sides.is_parsed(path) and "type" in checks_of(path).closed_scopes:
            yield from _new_private_uses(sides, path)


def _new_private_uses(sides: Comparison, path: str) -> Iterator[Break]:
    # Where methods are overloaded, the graph has judged the call as it chose one.
    kinds = ("field",) if language_of(path).overloads else ("field", "method")
    edges = (edge for edge in sides.head.edges_from(path) if edge.kind in ("calls", "references"))
    for edge in (edge for edge in edges if not edge.target.startswith(f"{path}#")):
        target = None if sides.old_line(path, edge.line) else sides.head.symbol(edge.target)
        if target is None or target.kind not in kinds or target.name != edge.name or _modifiers(target) != ["private"]:
            continue
        if target.kind == "field" and _has_open_namesake(sides, target):
            continue  # A private field is not inherited, so the use may mean the other.
        old_edges = sides.base.edges_between(sides.change.old_path(path), target.path)
        is_old_fault = any(each.target == edge.target for each in old_edges)
        ending = r"\(" if target.kind == "method" else r"\b(?!\()"
        is_written_out = re.search(rf"(?<!\bany\))\.{re.escape(edge.name)}{ending}", sides.after.line(path, edge.line))
        if is_written_out and not is_old_fault and checks_of(target.path).forbids(_access(sides, target, edge)):
            yield Break(edge, f"`{written(target)}` is private")


def _has_open_namesake(sides: Comparison, field: Symbol) -> bool:
    """An interface's constant can reach a subclass beside the private field of its base."""
    language = language_of(field.path)
    others = (each for each in sides.head.symbols_named(field.name) if language_of(each.path) is language)
    owners = (sides.head.symbol(each.parent or "") for each in others if each.kind == "field")
    return language.overloads and any(owner and owner.kind == "interface" for owner in owners)


def _shut_out(sides: Comparison) -> Iterator[Break]:
    graph = sides.head
    for diff in sides.change.symbols:
        old, new = diff.old, diff.new
        if not old or not new or not _may_be_narrowed(old, new):
            continue
        if sum(each.qualified == new.qualified for each in graph.symbols_named_in(new.path, new.name)) > 1:
            continue  # Among overloads, the compiler may choose another than the graph does.
        uses = [edge for edge in graph.edges_to(new.id) if edge.path != new.path and edge.kind != "overrides"]
        graph.texts(edge.path for edge in uses)  # In one process.
        for edge in uses:
            if checks_of(new.path).forbids(_access(sides, new, edge)):
                yield Break(edge, f"`{written(new)}` is no longer visible here", diff)


def _may_be_narrowed(old: Symbol, new: Symbol) -> bool:
    if old.header == new.header:
        return False
    return _modifiers(old) != _modifiers(new) and "private" not in _modifiers(old)


def _modifiers(symbol: Symbol) -> list[str]:
    return _MODIFIER.findall(_END_OF_MODIFIERS.split(_ANNOTATION.sub("", symbol.header))[0])


def _access(sides: Comparison, target: Symbol, use: Edge) -> Access:
    graph = sides.head
    owner = graph.symbol(target.parent or "")
    return Access(
        modifiers=_modifiers(target),
        path=target.path,
        text=sides.after.uncut_words(target.path),
        owner_kind=owner.kind if owner else "",
        owner_header=owner.header if owner else "",
        user_path=use.path,
        user_text=sides.after.text(use.path),
        user_line=sides.after.line(use.path, use.line),
        user_has_subclass="inherits" in sides.after.edge_kinds(use.path),
        name=use.name,
    )
