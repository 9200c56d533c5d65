"""Uses of a member that a wholly known type of ours lacks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from code_context.git.grep import MatchedLine
from code_context.impact.breaks.absences import Proof, proven_absent
from code_context.impact.breaks.comparison import Comparison
from code_context.impact.breaks.generated_code import may_be_generated, may_generate
from code_context.impact.breaks.model import Break
from code_context.impact.breaks.narrowing import may_be_narrowed
from code_context.impact.breaks.side import Side
from code_context.index.model import Symbol, Unresolved
from code_context.index.roles import is_test
from code_context.languages import language_of
from code_context.languages.checks import Receiver, checks_of

if TYPE_CHECKING:
    from code_context.index.link.inspector import Miss
    from code_context.index.link.units import Declaration


def find(sides: Comparison) -> Iterator[Break]:
    for use, miss in proven_absent(sides, Proof(frozenset({"type"}), _may_exist, _may_give)):
        name = miss.types[0].fact.name if len(miss.types) == 1 else ""
        owner = f"`{name}`" if name else "the receiver's type"
        yield Break(use, f"{owner} has no member `{miss.name}`")


def _may_exist(side: Side, use: Unresolved, miss: "Miss") -> bool:
    if checks_of(use.path).is_unchecked(side.text(use.path)):
        return True
    if language_of(use.path).extensions and may_be_generated(side, miss.name, miss.files):
        return True
    return may_be_narrowed(side, use) or any(_may_have(side, use, miss, type_) for type_ in miss.types)


def _may_have(side: Side, use: Unresolved, miss: "Miss", type_: "Declaration") -> bool:
    graph, inspector, checks = side.graph, side.inspector, checks_of(use.path)
    family = [symbol for each in inspector.family(type_) if (symbol := graph.symbol(each.symbol_id))]
    uses = graph.edges_to(type_.symbol_id) if miss.on_self else []
    receiver = Receiver(
        kind=type_.kind,
        name=type_.fact.name,
        paths=(use.path, *miss.files),
        source=side.joined_sources(*(symbol.id for symbol in family)),
        is_self=miss.on_self,
        is_type=miss.on_type,
        decorators=method.decorators if (method := graph.symbol(use.source)) else (),
        is_used=any(edge.kind in ("calls", "inherits") for edge in uses),
        user_text=side.uncut_words(use.path),
    )
    if checks.may_have_member(receiver, miss.name):
        return True
    if not checks.is_dynamic:
        return False
    if any(_is_given_members(side, symbol) for symbol in family):
        return True
    if is_test(use.path) and any(each.parent and is_test(each.path) for each in graph.symbols_named(miss.name)):
        return True  # A stand-in may have taken the value's place.
    subtypes = map(inspector.declaration_of, side.descendants(type_.symbol_id))
    return not all(inspector.lacks(subtype, miss.name) for subtype in subtypes)


def _is_given_members(side: Side, type_: Symbol) -> bool:
    """The call may open on the line above the type's name."""
    uses = [edge for edge in side.graph.edges_to(type_.id) if edge.kind == "references"]
    side.graph.texts(edge.path for edge in uses)  # In one process.
    around = (side.line(edge.path, edge.line - 1) + side.line(edge.path, edge.line) for edge in uses)
    return any(map(checks_of(type_.path).gives_members, around))


def _may_give(side: Side, use: Unresolved, miss: "Miss", mention: MatchedLine) -> bool:
    checks = checks_of(use.path)
    if checks.attaches(miss.name, mention.text):
        return True
    if language_of(use.path).extensions:
        return may_generate(side, mention.path, miss.files)
    family = (each for type_ in miss.types for each in side.inspector.family(type_))
    others = [each.fact.name for each in family if each.fact.name and each.unit.path != mention.path]
    return any(checks.extends_elsewhere(side.text(mention.path), name) for name in others)
