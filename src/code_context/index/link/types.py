"""What a name holds, and the ancestors of types."""

from abc import ABC
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from code_context.index.link.units import Declaration, Unit
from code_context.index.link.values import (
    ABSENT,
    FOREIGN,
    LIBRARY,
    NOTHING,
    OUTSIDE,
    UNKNOWN,
    Arguments,
    Bound,
    Either,
    Namesakes,
    Object,
    Special,
    Value,
    Variable,
    alternatives,
    as_type,
    compose,
    either,
    is_known,
    substitute,
)
from code_context.index.link.wildcard_search import WildcardSearch
from code_context.languages import facts as f

_HOLDERS = frozenset({"variable", "field", "property", "type"})
_MAX_ANCESTORS = 64
_MOST_FILES_ADDING_BASES = 200


class Lineage(NamedTuple):
    """A type's ancestors, nearest first, with their arguments in terms of its own variables."""

    ancestors: tuple[Object, ...]
    otherwise: Value
    from_library: frozenset[str]
    depths: Mapping[Declaration, int]  # Only where the shallowest base wins.

    def miss(self, name: str) -> Value:
        """What a member is that none of them declares."""
        return FOREIGN if name in self.from_library else self.otherwise


_IN_A_CYCLE = Lineage((), UNKNOWN, frozenset(), {})


class Types(WildcardSearch, ABC):
    def settle(self, value: Value) -> Value:
        """What a name holds, as against which definition it names."""
        if type(value) is Bound:
            declaration = value.declaration
            if declaration.kind in _HOLDERS:
                return substitute(self.content(declaration), value.arguments)
            if declaration.kind in f.CONTAINERS:
                return Object(declaration, value.arguments if declaration.anonymous else {}, not declaration.anonymous)
        elif type(value) is Either:
            return either([self.settle(item) for item in value.items])
        elif type(value) is Namesakes:
            return self.settle(value.value)
        return value

    def content(self, declaration: Declaration) -> Value:
        """A variable's value, or a function's result."""
        return self.recall(declaration.memo, 0, UNKNOWN, self._content, declaration)

    def _content(self, declaration: Declaration) -> Value:
        value = self.settle(self.value_of(declaration, declaration.fact.value))
        return UNKNOWN if value is ABSENT else value

    def instance(self, value: Value) -> Value:
        if type(value) is Namesakes:
            return self.instance(value.type)
        if type(value) is Either:
            return either([self.instance(item) for item in value.items])
        value = self.settle(value)
        if type(value) is Unit and is_known(whole := self.module_member(value, f.WHOLE_MODULE)):
            value = self.settle(whole)
        if type(value) is Special:
            if value is LIBRARY or value is OUTSIDE:
                return FOREIGN
            return UNKNOWN if value is ABSENT else value
        return as_type(value, static=False)

    def apply(self, generic: Value, given: Sequence[Value]) -> Value:
        if type(generic) is Namesakes:
            generic = generic.type
        if type(generic) is Either:
            return either([self.apply(item, given) for item in generic.items])
        if type(generic) is Bound and (generic.declaration.kind == "type" or generic.declaration.kind in f.FUNCTIONS):
            self.trail.append(generic.declaration.key)
            named = dict(zip(generic.declaration.fact.type_parameters, given, strict=False))
            return Bound(generic.declaration, {**generic.arguments, **named}, generic.static)
        settled = self.settle(generic)
        if type(settled) is Object and settled.static and not settled.arguments:
            return Object(
                settled.declaration, dict(zip(self.variables(settled.declaration), given, strict=False)), True
            )
        return settled

    def variables(self, declaration: Declaration) -> Sequence[str]:
        """A type's parameters. One that declares none takes those that its bases mention."""
        self.trail.append(declaration.key)
        if declaration.fact.type_parameters or not declaration.fact.bases:
            return declaration.fact.type_parameters
        bases = [base for base, _ in self._bases(declaration) if type(base) is Object]
        bases.sort(key=lambda base: not base.declaration.unit.is_prelude)  # One of these may state their order.
        mentioned = (value for base in bases for value in base.arguments.values())
        return list(dict.fromkeys(value.name for value in mentioned if type(value) is Variable))

    def _bases(self, declaration: Declaration) -> Iterator[tuple[Value, Collection[str] | None]]:
        """Each base, with the names of all its members if it is a library type whose members we know."""
        extensions = self.extensions(declaration, "", _MOST_FILES_ADDING_BASES)
        for holder in [declaration, *(each for each, _ in extensions if each is not declaration)]:
            for expression in holder.fact.bases:
                named = self.value_of(holder, expression)
                for base in alternatives(self.instance(named)):
                    in_prelude = type(base) is Object and base.declaration.unit.is_prelude
                    is_library = in_prelude or named in (LIBRARY, ABSENT)
                    listed = holder.unit.language.library_members(spelling(holder.unit, expression))
                    yield base.bound if type(base) is Variable else base, listed if is_library else None
        if len(self._extension_files(declaration, "")[1]) > _MOST_FILES_ADDING_BASES:
            yield UNKNOWN, None

    def lineage(self, declaration: Declaration) -> Lineage:
        return self.recall(declaration.memo, 1, _IN_A_CYCLE, self._lineage, declaration)

    def _lineage(self, declaration: Declaration) -> Lineage:
        self.trail.append(declaration.key)
        miss = _own_miss(declaration)
        ancestors: dict[Declaration, Object] = {}
        from_library: frozenset[str] = frozenset()
        depths: dict[Declaration, int] = {}
        for base, listed in self._bases(declaration):
            lacking = base
            if type(base) is Object and base.declaration is not declaration:
                inherited = self.lineage(base.declaration)
                for ancestor in (base, *inherited.ancestors):
                    arguments = ancestor.arguments if ancestor is base else compose(ancestor.arguments, base.arguments)
                    # A shared ancestor comes after everything that derives from it.
                    earlier = ancestors.pop(ancestor.declaration, None)
                    ancestors[ancestor.declaration] = earlier or Object(ancestor.declaration, arguments)
                if declaration.unit.language.shallowest_base_wins:
                    for each, depth in ((base.declaration, 0), *inherited.depths.items()):
                        depths[each] = min(depth + 1, depths.get(each, _MAX_ANCESTORS))
                lacking, from_library = inherited.otherwise, from_library | inherited.from_library
            if listed is not None:
                from_library |= frozenset(listed)
            elif miss is not UNKNOWN and lacking is not ABSENT and lacking is not NOTHING:
                miss = FOREIGN if lacking is FOREIGN else UNKNOWN
        ancestors.pop(declaration, None)
        if len(ancestors) > _MAX_ANCESTORS and miss is ABSENT:
            miss = UNKNOWN
        self.bound_trail()
        order = (sorted(ancestors, key=depths.__getitem__) if depths else list(ancestors))[:_MAX_ANCESTORS]
        kept = {each: depths[each] for each in order} if depths else depths
        return Lineage(tuple([ancestors[each] for each in order]), miss, from_library, kept)

    def _extension_files(self, declaration: Declaration, name: str) -> tuple[str, Sequence[str]]:
        """The global name of a member that is declared elsewhere, and the files that provide it."""
        unit = declaration.unit
        if not unit.language.extensions or declaration.anonymous:
            return "", ()
        prefix = "" if unit.is_prelude else unit.language.prefix(unit.path)
        key = f"{prefix}+{declaration.fact.name}.{name}"
        return key, self._providing(unit, key)

    def extensions(
        self, declaration: Declaration, name: str, most_files: int | None = None
    ) -> Iterator[tuple[Declaration, Arguments]]:
        """Members of this name that are declared elsewhere, with what their own type variables stand for."""
        unit = declaration.unit
        key, paths = self._extension_files(declaration, name)
        candidates = [unit.declaration(index) for index in unit.facts.globals.get(key, ())] if unit.is_prelude else []
        for path in paths[:most_files]:
            candidates += self._provided(path, key)
        for candidate in candidates:
            holder = candidate if candidate.fact.owner or not name else candidate.parent
            if holder is None or (holder is declaration and name):
                continue
            if not holder.fact.owner:
                self.trail.append(holder.key)
                if holder.fact.global_name == declaration.fact.global_name:
                    yield candidate, {}
                continue
            for owner in alternatives(self.instance(self.value_of(holder, holder.fact.owner))):
                if type(owner) is Object and owner.declaration is declaration:
                    arguments = owner.arguments.items()
                    yield (
                        candidate,
                        {own.name: Variable(its, own.bound) for its, own in arguments if type(own) is Variable},
                    )


def _own_miss(declaration: Declaration) -> Value:
    """What a member is that the type does not declare, leaving its bases aside."""
    if declaration.unit.is_prelude:
        return FOREIGN
    if declaration.fact.flags & f.DYNAMIC or declaration.unit.facts.incomplete:
        return UNKNOWN
    return ABSENT


def spelling(unit: Unit, expression: int) -> str:
    """The last name in a type, without its arguments."""
    operation, text, _, parts = unit.facts.expressions[expression]
    return spelling(unit, parts[0]) if operation in (f.APPLY, f.INSTANCE) else text
