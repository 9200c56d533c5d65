"""What may answer a use whose definition is gone, by the type of its receiver before and after the change."""

from typing import TYPE_CHECKING, Literal

from code_context.impact.breaks.comparison import Comparison
from code_context.impact.breaks.side import Side
from code_context.index.model import Edge, Unresolved
from code_context.languages import facts as f
from code_context.languages.checks import checks_of

if TYPE_CHECKING:
    from code_context.index.link.units import Declaration
    from code_context.index.link.values import Value

# nothing: the receiver is as it was, and we see all that it has. library: it is as it was, but others may extend it.
# unknown: its type, or a base of that, changed. known: the name now means a variable, or the standard library's.
Answer = Literal["nothing", "library", "unknown", "known"]


def answer_to(sides: Comparison, use: Edge | Unresolved, old_line: int) -> Answer:
    from code_context.index.link.values import is_known

    inspector = sides.after.inspector
    unit, expressions = inspector.unit(use.path), inspector.expressions_at(use.path, use.line, use.name)
    if all(is_known(inspector.evaluate(unit, each)) for each in expressions):
        return "known"
    values = _receivers(sides.after, use.path, use.line, use.name)
    types = _types(values)
    old_types = _types(_receivers(sides.before, sides.change.old_path(use.path), old_line, use.name))
    bases = _base_names(sides.after, types)
    if _labels(types) != _labels(old_types) or not bases <= _base_names(sides.before, old_types):
        return "unknown"
    family = [each for type_ in types for each in inspector.family(type_)]
    if not inspector.has_only_outside_gaps(family):
        return "unknown"
    is_ours = any(not type_.unit.is_prelude for type_ in types)
    if not is_ours or any(use.name in inspector.lineage(type_).from_library for type_ in types):
        return "library"
    # A library's lambda may have had a receiver with this name all along, as the builders of generated code do.
    if len(types) < len(values) and (use.kind != "calls" or sides.base.unresolved_named(use.name)):
        return "library"
    outside = bases - {each.fact.name for each in family}
    return "library" if checks_of(use.path).may_be_extended(outside, sides.after.uncut_words(use.path)) else "nothing"


def _receivers(side: Side, path: str, line: int, name: str) -> list["Value"]:
    """The values in which the name is looked up. For a bare name, those of the lambdas and definitions around it."""
    from code_context.index.link.values import NOTHING, Variable, alternatives

    inspector = side.inspector
    unit = inspector.unit(path)
    values = []
    for expression in inspector.expressions_at(path, line, name):
        operation, _, container, parts = unit.facts.expressions[expression]
        if operation == f.MEMBER:
            values.append(inspector.held(unit, parts[0]))
        elif operation == f.NAME:
            values += [inspector.held(unit, part) for part in parts[1:]]
            around = unit.declaration(container) if container >= 0 else None
            while around is not None:
                values.append(inspector.type_of(around))
                around = around.parent
    bounds = (each.bound if type(each) is Variable else each for value in values for each in alternatives(value))
    return [each for each in bounds if each is not NOTHING]


def _types(values: list["Value"]) -> list["Declaration"]:
    from code_context.index.link.values import Object

    return [each.declaration for each in values if type(each) is Object]


def _labels(types: list["Declaration"]) -> set[str]:
    return {each.fact.name for each in types}


def _base_names(side: Side, types: list["Declaration"]) -> set[str]:
    """Those that extensions add, too."""
    from code_context.index.link.types import spelling

    family = [each for type_ in types for each in side.inspector.family(type_)]
    family += [extension for each in family for extension, _ in side.inspector.extensions(each, "")]
    return {spelling(each.unit, base) for each in family for base in each.fact.bases}
