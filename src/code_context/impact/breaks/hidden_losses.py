"""Uses of a definition that is gone, where the graph cannot see that nothing takes its place.

A base class from outside, or a wildcard import of code that is not parsed, might have any name.
"""

import re
from collections.abc import Iterator

from code_context.impact.breaks.comparison import Comparison
from code_context.impact.breaks.model import Break
from code_context.impact.breaks.side import Side
from code_context.impact.symbols import SymbolDiff
from code_context.index.model import Edge, Symbol, Unresolved
from code_context.languages.checks import checks_of


def find(sides: Comparison) -> Iterator[Break]:
    for diff in sides.diffs.values():
        old = diff.old
        if old is None or diff.change not in ("removed", "renamed") or old.kind == "constructor":
            continue
        uses = [use for edge in sides.base.edges_to(old.id) if (use := _stranded(sides, edge))]
        if uses and old.qualified == old.name:
            yield from _uses_of_name(sides, diff, old, uses)
        elif uses:
            yield from _uses_of_member(sides, diff, old, uses)


def _stranded(sides: Comparison, edge: Edge) -> Unresolved | None:
    """The same use in the head, if its line stays and the graph now neither finds its target nor misses it."""
    head, change = sides.head, sides.change
    path = change.new_path(edge.path)
    if edge.kind == "overrides" or not sides.is_parsed(path):
        return None
    line = change.files[path].lines.moved(edge.line) if path in change.files else edge.line
    if not line or ((line, edge.name) in sides.settled_uses(path) and not _has_fewer_targets(sides, edge, path, line)):
        return None
    around = head.symbol_at(path, line)
    return Unresolved(edge.kind, around.id if around else path, path, line, edge.name, "unknown")


def _has_fewer_targets(sides: Comparison, edge: Edge, path: str, line: int) -> bool:
    """A member of a union still leads to the other types that have it."""
    if not checks_of(path).narrows_types or "." not in edge.target.rpartition("#")[2]:
        return False
    old, new = sides.before.targets_at(edge.path, edge.line, edge.name), sides.after.targets_at(path, line, edge.name)
    return bool(new) and new < old


def _uses_of_member(sides: Comparison, diff: SymbolDiff, old: Symbol, uses: list[Unresolved]) -> Iterator[Break]:
    """A base from outside might have the name by chance, unless the change shows that its author knows better."""
    owner, checks = sides.after.owner_of(old), checks_of(old.path)
    if checks.may_override(old.name, sides.before.source(old)):
        return  # What an override hid is still there.
    if owner is None:  # The loss of the type is the news, unless this was in an extension, which may stand anywhere.
        if old.parent is None and checks.has_unlisted_names:
            yield from (Break(use, sides.fate(old), diff, doubt="the type may not be ours") for use in uses)
        return
    inspector = sides.after.inspector
    type_ = inspector.declaration_of(owner)
    if inspector.members(type_, old.name) or inspector.is_universal(type_, old.name):
        return
    family = inspector.family(type_)
    symbols = filter(None, (sides.head.symbol(each.symbol_id) for each in family))
    if any(_may_be_aliased(sides.after, symbol, old.name) for symbol in symbols):
        return
    old_owner = sides.base.symbol(owner.id)
    has_same_bases = old_owner is not None and old_owner.header == owner.header
    is_certain = (
        has_same_bases
        and inspector.has_only_outside_gaps(family)
        and not sides.head.symbols_named(old.name)
        and (checks.is_static(old.header) or _has_new_callers(sides, diff))
    )
    for use in uses:
        yield Break(
            use, sides.fate(old), diff, doubt="" if is_certain else "the type may have members that are not ours"
        )


def _may_be_aliased(side: Side, type_: Symbol, name: str) -> bool:
    """Whether the name stands in a type's text otherwise than as a use, as in an alias or a forwarding macro."""
    alias = rf"""["':]{re.escape(name)}\b|\b{re.escape(name)}\s*=(?!=)"""
    lines = side.lines_holding(type_.path, name)
    return any(re.search(alias, line) for number, line in lines if type_.first_line <= number <= type_.end_line)


def _has_new_callers(sides: Comparison, diff: SymbolDiff) -> bool:
    return diff.new is not None and any(edge.kind != "overrides" for edge in sides.head.edges_to(diff.new.id))


def _uses_of_name(sides: Comparison, diff: SymbolDiff, old: Symbol, uses: list[Unresolved]) -> Iterator[Break]:
    """Certain only if the use's file is as it was, and all that hides the loss is something that we can search."""
    if sides.is_written_anew(old.name):
        return  # Such as by an import from a library, which takes the place of our own definition.
    unseen_home = sides.unseen_homes.of_symbol(old)
    for use in uses:
        is_untouched = use.path not in sides.change.files
        is_absent = is_untouched and sides.after.inspector.is_absent_but_for_blind_spots(use, sides.after.text)
        doubt = "" if is_absent else "an import that cannot be followed may bring the name"
        yield Break(use, sides.fate(old), diff, doubt=unseen_home or doubt)
