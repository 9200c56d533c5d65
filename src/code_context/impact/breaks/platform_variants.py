"""Functions with one definition for each platform. When one changes alone, its uses still resolve to the others."""

from collections.abc import Iterator

from code_context.impact.breaks.comparison import Comparison
from code_context.impact.breaks.model import Break
from code_context.index.model import Symbol
from code_context.paths import folder_of


def find(sides: Comparison) -> Iterator[Break]:
    """Uses that no longer compile on the platform of a variant that is gone or takes other arguments."""
    head = sides.head
    for diff in sides.diffs.values():
        old = diff.old or diff.symbol
        kept = diff.new if diff.change == "modified" else None
        if kept and _arity(kept) in (None, _arity(old)):
            continue
        platform = sides.before.build_constraint(old.path)
        if not platform or platform != sides.after.build_constraint(sides.change.new_path(old.path)):
            continue
        for variant in _other_variants(sides, old, kept):
            uses = [edge for edge in head.edges_to(variant.id) if edge.kind == "calls" or not kept]
            head.texts(edge.path for edge in uses)  # In one process.
            for edge in uses:
                if sides.after.build_constraint(edge.path) in ("", platform):
                    what = f"`{edge.name}` takes other arguments" if kept else sides.fate(old)
                    yield Break(edge, f"{what} in builds with `{old.path}`", diff)


def _other_variants(sides: Comparison, old: Symbol, kept: Symbol | None) -> list[Symbol]:
    """The definitions for other platforms, unless one of them may now stand in, or agrees with `kept`."""
    variants = [
        symbol
        for symbol in sides.head.symbols_named(old.name)
        if symbol.qualified == old.qualified and folder_of(symbol.path) == folder_of(old.path) and symbol != kept
    ]
    for variant in variants:
        if not sides.base.symbol(variant.id):
            return []
        platform = sides.before.build_constraint(variant.path)
        if not platform or platform != sides.after.build_constraint(variant.path):
            return []
    if kept is None:
        return variants
    return [variant for variant in variants if _arity(variant) not in (None, _arity(kept))]


def _arity(symbol: Symbol) -> int | None:
    """None unless every call must give the same number of arguments."""
    if symbol.parameters is None or any(parameter.kind == "rest" for parameter in symbol.parameters):
        return None
    return len(symbol.parameters)
