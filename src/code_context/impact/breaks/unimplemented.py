"""Classes that lack a member which an interface or an abstract class requires, or give it another signature."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from code_context.impact.breaks.comparison import Comparison
from code_context.impact.breaks.hierarchy import declared, members_of, subtypes_in, upset_files
from code_context.impact.breaks.model import Break
from code_context.impact.breaks.side import Side
from code_context.impact.symbols import SymbolDiff
from code_context.index.model import TYPE_KINDS, Edge, Symbol, written
from code_context.languages import facts as f
from code_context.languages.checks import checks_of
from code_context.text import series

if TYPE_CHECKING:
    from code_context.index.link.units import Declaration

_MOST_UNMET = 20_000  # Each of many classes may lack each of many members.


class _Unmet(NamedTuple):
    required: Symbol
    has_namesake: bool  # In the class itself.
    doubt: str


class _Requirements:
    def __init__(self, side: Side) -> None:
        self.side = side
        self.unmet_so_far = 0
        self.unmet = cache(self._unmet)
        self._required = cache(self._required_by)

    def _unmet(self, type_: "Declaration") -> list[_Unmet]:
        required = (each for ancestor in _binding_ancestors(self.side, type_) for each in self._required(ancestor))
        found = [each for member, symbol in required for each in _judge(self.side, type_, member, symbol)]
        self.unmet_so_far += len(found)
        return found

    def _required_by(self, ancestor: "Declaration") -> list[tuple["Declaration", Symbol]]:
        return [
            (member, symbol)
            for member, symbol in members_of(self.side, ancestor)
            if checks_of(symbol.path).is_required(declared(symbol, ancestor.kind, member))
        ]


def find(sides: Comparison) -> Iterator[Break]:
    before, after = _Requirements(sides.before), _Requirements(sides.after)
    for path in upset_files(sides, partial(_matters, sides)):
        for type_ in subtypes_in(sides.after, path):
            if after.unmet_so_far > _MOST_UNMET:
                sides.cut_short = True
                return
            unmet = after.unmet(type_)
            if unmet and not _inherits_the_fault(after, type_, unmet):
                old = _unmet_in_base(sides, before, type_)
                unmet = [each for each in unmet if (each.required.qualified, each.required.header) not in old]
                if unmet:
                    yield from _breaks(sides, type_, [each for each in unmet if not each.doubt] or unmet)


def _matters(sides: Comparison, diff: SymbolDiff) -> bool:
    checks = checks_of(diff.symbol.path)
    if not checks.signature_rule:
        return False
    if diff.change != "added" or diff.symbol.kind in TYPE_KINDS:
        return True
    owner = sides.head.symbol(diff.symbol.parent or "")
    return owner is not None and checks.is_required(declared(diff.symbol, owner.kind))


def _inherits_the_fault(after: _Requirements, type_: "Declaration", unmet: list[_Unmet]) -> bool:
    """Mending the base class mends this one, unless what fails is each making of an instance."""
    if checks_of(type_.unit.path).is_dynamic:
        return False
    above = {each.required for base in after.side.inspector.family(type_)[1:] for each in after.unmet(base)}
    return above.issuperset(each.required for each in unmet)


def _unmet_in_base(sides: Comparison, before: _Requirements, type_: "Declaration") -> set[tuple[str, str]]:
    path = sides.change.old_path(type_.unit.path)
    if path not in sides.base.files or not sides.base.files[path].language:
        return set()
    old = sides.before.inspector.labelled(path, type_.fact.label)
    unmet = before.unmet(old) if old and old.fact.bases else ()
    return {(each.required.qualified, each.required.header) for each in unmet}


def _binding_ancestors(side: Side, type_: "Declaration") -> list["Declaration"]:
    """Those whose required members the type must have."""
    from code_context.index.link.contracts import plain_ancestors, plain_bases

    checks, symbol = checks_of(type_.unit.path), side.graph.symbol(type_.symbol_id)
    if type_.kind == "extension":
        # A block implements one trait. What that trait inherits is another block's job.
        ancestors = [] if type_.fact.flags & f.DYNAMIC else list(plain_bases(side.inspector, type_))
    elif type_.kind == "class":
        ancestors = plain_ancestors(side.inspector, type_)
    else:
        return []
    headers = [each.header for ancestor in ancestors if (each := side.graph.symbol(ancestor.symbol_id))]
    return ancestors if checks.must_implement(type_.unit.path, symbol.header if symbol else "", headers) else []


def _judge(side: Side, type_: "Declaration", member: "Declaration", required: Symbol) -> Iterator[_Unmet]:
    inspector, name = side.inspector, required.name
    family = [type_] if type_.kind == "extension" else inspector.family(type_)
    if inspector.is_universal(type_, name) or not inspector.has_only_outside_gaps(family):
        return
    if required.kind == "property" and type_.unit.language is not member.unit.language:
        return  # The other language implements it under the names of its accessors.
    namesakes = [bound.declaration for each in family for bound in inspector.own_members(each, name)]
    offered = [each for each in namesakes if _is_implementation(side, each)]
    if any(_may_fit(side, each, member) for each in offered):
        return
    if any(_has_other_parts(side, each) for each in family):
        return
    symbol = side.graph.symbol(type_.symbol_id)
    source = side.source(symbol) if symbol else ""
    if not offered and name in source and re.search(rf"\b{re.escape(name)}\b", source):
        return  # It is declared in some way that the parser does not follow.
    is_open = member.parent is not None and _may_inherit_unseen(side, family, member.parent, name)
    yield _Unmet(
        required,
        any(each.parent is type_ for each in offered),
        "a base class that is not ours may have the member" if is_open else "",
    )


def _is_implementation(side: Side, member: "Declaration") -> bool:
    symbol, owner = side.graph.symbol(member.symbol_id), member.parent
    if symbol is None or owner is None:
        return True
    return not checks_of(symbol.path).is_required(declared(symbol, owner.kind, member))


def _may_fit(side: Side, offered: "Declaration", required: "Declaration") -> bool:
    from code_context.index.link.contracts import parameters_differ

    rule = checks_of(required.unit.path).signature_rule
    own, wanted = offered.fact.parameters, required.fact.parameters
    if own is None or wanted is None or offered.kind != "method" or offered.fact.flags & f.UNCHECKED:
        return True
    if rule == "same":
        return not parameters_differ(side.inspector, offered, required)
    if rule == "no more" and not any(each.kind == "rest" for each in wanted):
        is_overloaded = (
            required.parent is not None and len((required.parent.fact.members or {})[required.fact.name]) > 1
        )
        return is_overloaded or sum(not each.optional for each in own) <= len(wanted)
    return True


def _has_other_parts(side: Side, type_: "Declaration") -> bool:
    """An interface of the same name may declare that a class has more members."""
    first = f"{type_.unit.path}#{type_.fact.label.partition('~')[0]}"
    return side.graph.symbol(f"{first}~2") is not None


def _may_inherit_unseen(side: Side, family: list["Declaration"], requirer: "Declaration", name: str) -> bool:
    from code_context.index.link.contracts import plain_bases

    inspector = side.inspector
    if family[0].kind == "extension" or inspector.sees_all_bases(family[0], name):
        return False
    for each in family:
        symbol = side.graph.symbol(each.symbol_id)
        extends_ours = any(base.kind == "class" for base in plain_bases(inspector, each))
        if each is requirer and each.kind == "class":
            break  # What lies above an abstract class cannot implement its members.
        if each.kind != "class" or symbol is None:
            continue
        if checks_of(symbol.path).may_have_unseen_base(symbol.header, extends_ours):
            return True
    return False


def _breaks(sides: Comparison, type_: "Declaration", unmet: list[_Unmet]) -> Iterator[Break]:
    path, first = type_.unit.path, unmet[0]
    symbol = sides.head.symbol(type_.symbol_id)
    subject = f"`{written(symbol)}`" if symbol else "this implementation"
    names = series(list(dict.fromkeys(f"`{written(each.required)}`" for each in unmet)), 3)
    reason = f"{subject} does not implement {names}"
    if all(each.has_namesake for each in unmet):
        reason = f"{subject} implements {names} with other parameters"
    cause = sides.diffs_in_head.get(first.required.id)
    lines = [symbol.line] if symbol else [member.line for _, member in members_of(sides.after, type_)]
    if not lines:
        return
    source = symbol.id if symbol else path
    declaration = Edge("inherits", source, first.required.id, path, min(lines), first.required.name)
    if not checks_of(path).is_dynamic:
        yield Break(declaration, reason, cause, doubt=first.doubt)
        return
    # The class is merely abstract now. What fails is to make an instance.
    for edge in sides.head.edges_to(type_.symbol_id):
        if edge.kind == "calls" and re.search(rf"\b{re.escape(edge.name)}\(", sides.after.line(edge.path, edge.line)):
            yield Break(edge, reason, cause, doubt=first.doubt)
