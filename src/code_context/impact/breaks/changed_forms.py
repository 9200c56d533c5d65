"""Code that still handles a value as what it was: a list that is now a map, a result that must now be awaited.

The rules for types prove a fault only where both sides are ours. Here the other side may be an operator or a library,
so each row is likely and none is certain.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from tree_sitter import Node

from code_context.impact.breaks.comparison import Comparison
from code_context.impact.breaks.model import Break
from code_context.impact.breaks.side import Side
from code_context.impact.symbols import SymbolDiff
from code_context.index.model import TYPE_KINDS, Edge, Symbol, written
from code_context.languages import language_of
from code_context.languages.typecheck import Form, rules_of

_MOST_FILES = 200  # Each is parsed again.
_DOUBT = "the use may work with either"


def find(sides: Comparison) -> Iterator[Break]:
    retyped = {diff.new.id: diff for diff in sides.diffs.values() if diff.new and _is_retyped(diff)}
    edited = {diff.new.id for diff in sides.change.symbols if diff.new}
    opened: set[str] = set()
    for diff in retyped.values():
        uses = [edge for edge in sides.head.edges_to(diff.symbol.id) if _is_forgotten(sides, edge, edited)]
        forms = _forms(sides, diff) if uses else None
        if forms is None:
            continue
        sides.head.texts(edge.path for edge in uses)  # In one process.
        for edge in uses:
            if len(opened) < _MOST_FILES:
                opened.add(edge.path)
            if edge.path not in opened:
                sides.cut_short = True
            elif _relies_on(sides.after, edge, *forms):
                yield Break(edge, _reason(diff.symbol, *forms), diff, doubt=_DOUBT)


def _is_retyped(diff: SymbolDiff) -> bool:
    old, new = diff.old, diff.new
    if old is None or new is None or new.kind in TYPE_KINDS or rules_of(language_of(new.path)).form_of is None:
        return False
    return (old.header, old.kind) != (new.header, new.kind)


def _is_forgotten(sides: Comparison, use: Edge, edited: set[str]) -> bool:
    """An author who edits any line of a function has likely thought of all of it."""
    if use.kind not in ("calls", "references") or use.misfit:
        return False
    return use.source not in edited and (use.source != use.path or use.path not in sides.change.files)


def _forms(sides: Comparison, diff: SymbolDiff) -> tuple[Form, Form] | None:
    """Before and after, if they differ."""
    old, new = _form(sides.before, diff.old), _form(sides.after, diff.new)
    return (old, new) if old and new and old != new else None


def _form(side: Side, symbol: Symbol | None) -> Form | None:
    if symbol is None or side.graph.symbol(f"{symbol.path}#{symbol.qualified}~2"):
        return None
    form_of, place = rules_of(language_of(symbol.path)).form_of, side.sources.place_of_symbol(symbol)
    return form_of(place) if form_of and place else None


def _relies_on(side: Side, use: Edge, old: Form, new: Form) -> bool:
    source = side.sources.open(use.path) if side.graph.files[use.path].language else None
    if source is None:
        return False
    relies_on = rules_of(language_of(use.path)).relies_on_form
    for named in _uses_on_line(source.root, use):
        call = _call_of(named)
        if old.is_called and not new.is_called:
            return call is not None and bool(new.kind)  # A value of an unknown kind may be a function.
        if new.is_called and not old.is_called:
            return call is None
        value = call if new.is_called else named
        if value is not None and relies_on(value, old, new):
            return True
    return False


def _uses_on_line(root: Node, use: Edge) -> Iterator[Node]:
    """Each with its receiver, if the grammar joins the two."""
    nodes, row = [root], use.line - 1
    for node in nodes:
        inner = node.named_children
        start = bisect_left(inner, row, key=lambda each: each.end_point[0])
        nodes += inner[start : bisect_right(inner, row, key=lambda each: each.start_point[0])]
        if not node.child_count and node.text == use.name.encode() and (holder := node.parent):
            members = (holder.child_by_field_name(name) for name in ("attribute", "property", "field"))
            yield holder if node in members else node


def _call_of(callee: Node) -> Node | None:
    call = callee.parent
    if call is None or not call.child_by_field_name("arguments"):
        return None
    return call if callee in (call.child_by_field_name("function"), call.child_by_field_name("name")) else None


def _reason(symbol: Symbol, old: Form, new: Form) -> str:
    name = f"`{written(symbol)}`"
    if old.is_called != new.is_called:
        return f"{name} must now be called" if new.is_called else f"{name} is no longer a function"
    if old.is_pending != new.is_pending:
        return f"{name} must now be awaited" if new.is_pending else f"{name} is no longer asynchronous"
    verb = "now gives" if new.is_called else "is now"
    if old.kind != new.kind:
        return f"{name} {verb} {new.kind}, not {old.kind}"
    return f"{name} may now {'give' if new.is_called else 'be'} nothing"
