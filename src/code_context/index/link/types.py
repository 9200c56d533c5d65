"""Types, their ancestors and their members."""

from abc import ABC
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from code_context.index.link.names import Names
from code_context.index.link.units import Declaration, Unit
from code_context.index.link.values import (
    ABSENT,
    FOREIGN,
    LIBRARY,
    NOTHING,
    OUTSIDE,
    SELF,
    UNKNOWN,
    Arguments,
    Bound,
    Either,
    Group,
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
from code_context.languages import facts as f
from code_context.languages.language import Found

_HOLDERS = frozenset({"variable", "field", "property", "type"})
_MAX_ANCESTORS = 64


class Lineage(NamedTuple):
    """A type's ancestors, nearest first, with their arguments in terms of its own variables."""

    ancestors: tuple[Object, ...]
    miss: Value  # What a member is that none of them has.


class Types(Names, ABC):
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
            return FOREIGN if value is LIBRARY or value is OUTSIDE else UNKNOWN if value is ABSENT else value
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
        bases = sorted(
            self._bases(declaration),
            key=lambda base: type(base) is not Object or base.declaration.fact.name != "Generic",
        )
        mentioned = (value for base in bases if type(base) is Object for value in base.arguments.values())
        return list(dict.fromkeys(value.name for value in mentioned if type(value) is Variable))

    def _bases(self, declaration: Declaration) -> list[Value]:
        holders = [declaration, *(each for each, _ in self._extensions(declaration, "") if each is not declaration)]
        bases = (self.instance(self.value_of(holder, base)) for holder in holders for base in holder.fact.bases)
        return [each.bound if type(each) is Variable else each for base in bases for each in alternatives(base)]

    def lineage(self, declaration: Declaration) -> Lineage:
        return self.recall(declaration.memo, 1, Lineage((), UNKNOWN), self._lineage, declaration)

    def _lineage(self, declaration: Declaration) -> Lineage:
        self.trail.append(declaration.key)
        is_open = declaration.fact.flags & f.DYNAMIC or declaration.unit.facts.incomplete
        miss = FOREIGN if declaration.unit.is_prelude else UNKNOWN if is_open else ABSENT
        ancestors: dict[Declaration, Object] = {}
        for base in self._bases(declaration):
            if type(base) is Object and base.declaration is not declaration:
                inherited = self.lineage(base.declaration)
                for ancestor in (base, *inherited.ancestors):
                    arguments = ancestor.arguments if ancestor is base else compose(ancestor.arguments, base.arguments)
                    # A shared ancestor comes after everything that derives from it.
                    earlier = ancestors.pop(ancestor.declaration, None)
                    ancestors[ancestor.declaration] = earlier or Object(ancestor.declaration, arguments)
                base = (
                    ABSENT
                    if base.declaration.fact.members == {} and not inherited.ancestors and inherited.miss is FOREIGN
                    else inherited.miss
                )
            if miss is not UNKNOWN and base is not ABSENT and base is not NOTHING:
                miss = FOREIGN if base is FOREIGN else UNKNOWN
        ancestors.pop(declaration, None)
        return Lineage(tuple(ancestors.values())[:_MAX_ANCESTORS], miss)

    def _extensions(self, declaration: Declaration, name: str) -> Iterator[tuple[Declaration, Arguments]]:
        """Members of this name that are declared elsewhere, with what their own type variables stand for."""
        unit = declaration.unit
        if not unit.language.extensions or declaration.anonymous:
            return
        prefix = "" if unit.is_prelude else self.rules(unit.language).prefix(unit.path)
        key = f"+{declaration.fact.name}.{name}"
        built_in = [unit.declaration(index) for index in unit.facts.globals.get(key, ())] if unit.is_prelude else []
        for candidate in (*built_in, *self.providers(unit, key, prefix)):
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

    def own_members(self, declaration: Declaration, name: str) -> list[Bound]:
        own = [Bound(each, {}) for each in self.declared(declaration.unit, declaration.fact.members, name)]
        extra = [Bound(*extension) for extension in self._extensions(declaration, name)]
        if extra:  # A body outside the type replaces its prototype inside.
            defined = {len(bound.declaration.fact.parameters or ()) for bound in extra}
            own = [
                each
                for each in own
                if not each.declaration.fact.flags & f.BODILESS
                or len(each.declaration.fact.parameters or ()) not in defined
            ]
        return own + extra

    def members(self, declaration: Declaration, name: str, inherited_only: bool = False) -> Sequence[Bound]:
        key = (name,) if inherited_only else name
        return self.recall(declaration.memo, key, (), self._members, declaration, name, inherited_only)

    def _members(self, declaration: Declaration, name: str, inherited_only: bool) -> Sequence[Bound]:
        language = declaration.unit.language
        found = [] if inherited_only else self.own_members(declaration, name)
        if name == f.CONSTRUCTOR and not language.inherits_constructors and not inherited_only:
            return found
        if _is_final(found, language.overloads):
            return found
        for ancestor in self.lineage(declaration).ancestors:
            for bound in self.own_members(ancestor.declaration, name):
                found.append(
                    Bound(bound.declaration, {**ancestor.arguments, **compose(bound.arguments, ancestor.arguments)})
                )
            if _is_final(found, language.overloads and name != f.CONSTRUCTOR):
                break
        return found

    def object_member(
        self, receiver: Object, name: str, unit: Unit, this: Value, inherited_only: bool = False
    ) -> Value:
        declaration = receiver.declaration
        if found := self.members(declaration, name, inherited_only):
            outer = receiver.arguments
            shared = {**outer, SELF: as_type(this, static=False) if receiver.static else this}
            return self.gather(
                [
                    Bound(
                        each.declaration,
                        {**shared, **compose(each.arguments, outer)} if each.arguments else shared,
                        receiver.static,
                    )
                    for each in found
                ]
            )
        if declaration.fact.wildcards or declaration.fact.flags & f.OPEN:
            inner = (
                self.global_name(unit, f"{declaration.fact.global_name}.{name}")
                if declaration.fact.global_name
                else ABSENT
            )
            inner = inner if is_known(inner) else self.in_wildcards(declaration.unit, declaration.fact.wildcards, name)
            if is_known(inner):
                return inner
        if name != f.TARGET and self.members(declaration, f.TARGET):
            target = self.settle(self.object_member(receiver, f.TARGET, unit, this))
            return self._forwarded(target, name, unit)
        root = self.settle(self.library(unit.language, unit.language.root_type))
        if type(root) is Object and root.declaration is not declaration and self.members(root.declaration, name):
            return self.object_member(root, name, unit, this)
        return self.lineage(declaration).miss

    def _forwarded(self, target: Value, name: str, unit: Unit) -> Value:
        """A type may forward to itself, directly or not."""
        if self._forwarding > 4:
            return UNKNOWN
        self._forwarding += 1
        found = self.member(target, name, unit)
        self._forwarding -= 1
        return found

    _forwarding = 0

    def member(self, receiver: Value, name: str, unit: Unit) -> Value:
        """`unit` is the file that asks."""
        receiver = self.settle(receiver)
        if type(receiver) is Object:
            return self.object_member(receiver, name, unit, receiver)
        if type(receiver) is Variable:
            bounds = alternatives(as_type(receiver.bound) if receiver.static else receiver.bound)
            found = either(
                [
                    self.object_member(each, name, unit, receiver)
                    if type(each) is Object
                    else self.member(each, name, unit)
                    for each in bounds
                ]
            )
            return UNKNOWN if found is NOTHING else found
        if type(receiver) is Special:
            return (
                self.library(unit.language, name)
                if receiver is LIBRARY
                else UNKNOWN
                if receiver is ABSENT
                else receiver
            )
        if type(receiver) is Unit:
            return self.module_member(receiver, name)
        if type(receiver) is Found:
            return self.place_member(receiver, name, unit)
        if type(receiver) is Either:
            return either([self.member(item, name, unit) for item in receiver.items])
        if type(receiver) is Bound and receiver.declaration.fact.declared:
            stated = self.settle(self.value_of(receiver.declaration, receiver.declaration.fact.declared))
            return self._forwarded(stated, name, unit)
        if type(receiver) is Group:
            return self.member(self.as_sequence(receiver, unit), name, unit)
        return UNKNOWN

    def as_sequence(self, group: Group, unit: Unit) -> Value:
        sequence = self.library(unit.language, unit.language.sequence_type)
        return self.instance(self.apply(sequence, [either(group.items)]))

    def type_of(self, container: Declaration) -> Value:
        """An instance of the type that a container is, or that it extends."""
        if container.fact.owner:
            return self.instance(self.value_of(container, container.fact.owner))
        return Object(container, {}) if container.kind in f.CONTAINERS else NOTHING

    def implicit_member(self, container: Declaration, name: str) -> Value:
        owner = self.type_of(container)
        if type(owner) is not Object:
            return ABSENT
        found = self.object_member(owner, name, container.unit, Variable(SELF, owner))
        return LIBRARY if found is FOREIGN else found


def _is_final(found: list[Bound], overloads: bool) -> bool:
    """Whether the search for a member stops here. A mere assignment does not hide what an ancestor declares."""
    if not found or overloads:
        return False
    last = found[-1].declaration
    return last.kind != "field" or not last.fact.flags & f.HIDDEN
