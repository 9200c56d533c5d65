"""Finds a member of any value."""

from abc import ABC
from collections import deque
from collections.abc import Sequence

from code_context.index.link.overloads import MANY_OVERLOADS
from code_context.index.link.types import Types
from code_context.index.link.units import Declaration, Unit
from code_context.index.link.values import (
    ABSENT,
    FOREIGN,
    LIBRARY,
    NOTHING,
    SELF,
    UNKNOWN,
    Bound,
    Either,
    Namesakes,
    Object,
    Special,
    TupleValue,
    Value,
    Variable,
    alternatives,
    as_type,
    compose,
    either,
    is_known,
)
from code_context.languages import facts as f
from code_context.languages.language import Found

_RECEIVERS_KEPT = 8


class Members(Types, ABC):
    _forwarding = 0

    def own_members(self, declaration: Declaration, name: str) -> list[Bound]:
        declared = self.declared(declaration.unit, declaration.fact.members, name)
        own = [Bound(each, {}) for each in declared] if declared else []
        if not declaration.unit.language.extensions:
            return own
        extra = [Bound(*extension) for extension in self.extensions(declaration, name)]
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
        self.bound_trail()
        if name == f.CONSTRUCTOR and not language.inherits_constructors and not inherited_only:
            return found
        if _is_final(found, language.overloads):
            return found
        for ancestor in self.lineage(declaration).ancestors:
            inherited = self.own_members(ancestor.declaration, name)
            if not inherited and not found:
                continue
            for bound in _unhidden(inherited, found) if inherited and found and language.overloads else inherited:
                found.append(
                    Bound(bound.declaration, {**ancestor.arguments, **compose(bound.arguments, ancestor.arguments)})
                )
            if _is_final(found, language.overloads and name != f.CONSTRUCTOR):
                break
        self.bound_trail()
        return found

    def object_member(
        self, receiver: Object, name: str, unit: Unit, this: Value, inherited_only: bool = False
    ) -> Value:
        declaration = receiver.declaration
        if found := self.members(declaration, name, inherited_only):
            if len(found) >= MANY_OVERLOADS:
                return self._overloads_on(receiver, this, found, name)
            return self._members_on(receiver, this, found)
        if declaration.fact.wildcards or declaration.fact.flags & f.OPEN:
            inner = self._nested(declaration, name, unit)
            if is_known(inner):
                return inner
        for base in reversed(declaration.fact.bases) if declaration.kind == "shape" else ():
            spread = self.settle(self.value_of(declaration, base))
            if type(spread) is Unit and is_known(exported := self.module_member(spread, name)):
                return exported
        if name != f.TARGET and self.members(declaration, f.TARGET):
            target = self.settle(self.object_member(receiver, f.TARGET, unit, this))
            return self._forwarded(target, name, unit)
        root = self.settle(self.library(unit.language, unit.language.root_type))
        if type(root) is Object and root.declaration is not declaration and self.members(root.declaration, name):
            return self.object_member(root, name, unit, this)
        return self.lineage(declaration).miss(name)

    def _members_on(self, receiver: Object, this: Value, found: Sequence[Bound]) -> Value:
        outer = receiver.arguments
        shared = {**outer, SELF: as_type(this, static=False) if receiver.static else this}
        members = []
        for each in found:
            arguments = shared | compose(each.arguments, outer) if each.arguments else shared
            members.append(Bound(each.declaration, arguments, receiver.static))
        return self.gather(members)

    def _overloads_on(self, receiver: Object, this: Value, found: Sequence[Bound], name: str) -> Value:
        """Uses on equal receivers share one value, and so the tables that are made for it."""
        earlier: deque[tuple[object, Value]] = receiver.declaration.memo.setdefault(
            (name, "receivers"), deque(maxlen=_RECEIVERS_KEPT)
        )
        question = found, receiver, this
        for asked, answer in earlier:
            if asked == question:
                return answer
        answer = self._members_on(receiver, this, found)
        if all(each.declaration.kind in f.FUNCTIONS for each in found):  # These leave no trail.
            earlier.append((question, answer))
        return answer

    def _nested(self, container: Declaration, name: str, unit: Unit) -> Value:
        """A type that another file declares inside this one, or a name that this module re-exports."""
        fact = container.fact
        inner = self.global_name(unit, f"{fact.global_name}.{name}") if fact.global_name else ABSENT
        if is_known(inner):
            return inner
        # Through the memo, which ends the search where modules re-export each other.
        key = ("re-exported", name)
        return self.recall(container.memo, key, ABSENT, self.in_wildcards, container.unit, fact.wildcards, name)

    def _forwarded(self, target: Value, name: str, unit: Unit) -> Value:
        """A type may forward to itself, directly or not."""
        if self._forwarding > 4:
            self._cut = True  # The answer depends on where the question began.
            return UNKNOWN
        self._forwarding += 1
        found = self.member(target, name, unit)
        self._forwarding -= 1
        return found

    def member(self, receiver: Value, name: str, unit: Unit) -> Value:
        """`unit` is the file that asks."""
        if type(receiver) is Namesakes and type(receiver.type) is Bound and receiver.type.declaration.kind == "module":
            receiver = receiver.type if self.members(receiver.type.declaration, name) else receiver.value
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
            if receiver is LIBRARY:
                return self.library(unit.language, name)
            return UNKNOWN if receiver is ABSENT else receiver
        if type(receiver) is Unit:
            return self.module_member(receiver, name)
        if type(receiver) is Found:
            return self.place_member(receiver, name, unit)
        if type(receiver) is Either:
            return either([self.member(item, name, unit) for item in receiver.items])
        if type(receiver) is Bound and receiver.declaration.fact.declared:
            stated = self.settle(self.value_of(receiver.declaration, receiver.declaration.fact.declared))
            return self._forwarded(stated, name, unit)
        if type(receiver) is TupleValue:
            return self.member(self.as_sequence(receiver, unit), name, unit)
        return UNKNOWN

    def as_sequence(self, group: TupleValue, unit: Unit) -> Value:
        sequence = self.library(unit.language, unit.language.sequence_type)
        return self.instance(self.apply(sequence, [either(group.items)]))

    def type_of(self, container: Declaration) -> Value:
        """An instance of the type that a container is, or that it extends."""
        if container.fact.owner:
            return self.instance(self.value_of(container, container.fact.owner))
        return Object(container, {}) if container.kind in f.CONTAINERS else NOTHING

    def implicit_member(self, container: Declaration, name: str) -> Value:
        owner = self.type_of(container)
        if container.fact.owner and container.kind == "class" and self.members(container, name):
            owner = Object(container, {})  # `class Outer::Inner` has members of its own.
        if type(owner) is not Object:  # An extension of a type that we cannot see still has its own members.
            own = self.declared(container.unit, container.fact.members, name) if container.kind == "extension" else []
            return self.bind(own) if own else ABSENT
        found = self.object_member(owner, name, container.unit, Variable(SELF, owner))
        return LIBRARY if found is FOREIGN else found


def _unhidden(inherited: list[Bound], nearer: list[Bound]) -> list[Bound]:
    """Functions overload those of an ancestor, but a field or a nested type hides its namesake."""
    hiding = {each.declaration.kind in f.CONTAINERS for each in nearer if each.declaration.kind not in f.FUNCTIONS}
    return [
        each
        for each in inherited
        if each.declaration.kind in f.FUNCTIONS or (each.declaration.kind in f.CONTAINERS) not in hiding
    ]


def _is_final(found: list[Bound], overloads: bool) -> bool:
    """Whether the search for a member stops here. A mere assignment does not hide what an ancestor declares."""
    if not found or overloads:
        return False
    last = found[-1].declaration
    return last.kind != "field" or not last.fact.flags & f.HIDDEN
