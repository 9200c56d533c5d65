"""Answers that the stored graph does not keep, since few changes need them: where a name was looked for in vain."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

import msgspec

from code_context.index.link.evaluate import Linker
from code_context.index.link.signatures import misfit
from code_context.index.link.units import Declaration, Unit
from code_context.index.link.values import ABSENT, SELF, Bound, Object, Value, Variable, alternatives, is_known
from code_context.index.link.world import World
from code_context.index.model import Edge, Symbol, Unresolved
from code_context.languages import facts as f
from code_context.languages.language import Found, Language
from code_context.paths import folder_of

_USES = msgspec.msgpack.Decoder(list[f.Use])
_MAX_ALIASES = 20


class Miss(NamedTuple):
    """Where a name that is absent would have to be defined."""

    scope: Literal["bare", "module", "package", "type"]
    name: str  # As its definition would spell it.
    files: tuple[str, ...]  # Those that make up the scope.
    types: tuple[Declaration, ...] = ()  # What the receiver may be.
    on_self: bool = False
    on_type: bool = False  # The receiver is the type itself, not an instance.


class Inspector(Linker):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._uses: dict[str, dict[tuple[int, str], list[f.Use]]] = {}
        self._labelled: dict[str, dict[str, int]] = {}
        self._packages: dict[tuple[Language, str], tuple[str, ...]] = {}

    def declaration_of(self, symbol: Symbol) -> Declaration:
        return self.unit(symbol.path).declaration(self._labels(symbol.path)[symbol.id.rpartition("#")[2]])

    def labelled(self, path: str, label: str) -> Declaration | None:
        number = self._labels(path).get(label)
        return None if number is None else self.unit(path).declaration(number)

    def _labels(self, path: str) -> dict[str, int]:
        if path not in self._labelled:
            numbered = reversed(list(enumerate(self.unit(path).facts.definitions)))
            self._labelled[path] = {each.label: number for number, each in numbered}
        return self._labelled[path]

    def family(self, type_: Declaration) -> list[Declaration]:
        """The type, and its ancestors that are ours."""
        ancestors = (ancestor.declaration for ancestor in self.lineage(type_).ancestors)
        return [type_, *(ancestor for ancestor in ancestors if not ancestor.unit.is_prelude)]

    def lacks(self, type_: Declaration, name: str) -> bool:
        """Whether the type is wholly known, and has no such member."""
        return self.member(Object(type_, {}), name, type_.unit) is ABSENT

    def is_universal(self, type_: Declaration, name: str) -> bool:
        """Whether every type has this member, from the language's root type."""
        language = type_.unit.language
        root = self.settle(self.library(language, language.root_type))
        return type(root) is Object and bool(self.members(root.declaration, name))

    def sees_all_bases(self, type_: Declaration, name: str) -> bool:
        """Whether no base that is not ours can have this member."""
        return self.lineage(type_).miss(name) is ABSENT

    def has_only_outside_gaps(self, family: list[Declaration]) -> bool:
        """Whether all that is unknown about these types is what their bases from outside have."""
        return not any(each.fact.flags & f.DYNAMIC or each.unit.facts.incomplete for each in family)

    def is_absent_but_for_blind_spots(self, use: Unresolved, text_of: Callable[[str], str]) -> bool:
        """Whether the name would be absent, if files that lack it in their text and outside bases had no say."""
        sighted = _Sighted(self, use.name, text_of)
        unit = sighted.unit(use.path)
        expressions = self.expressions_at(use.path, use.line, use.name)
        is_absent = any(sighted.evaluate(unit, expression) is ABSENT for expression in expressions)
        sighted.release()
        return is_absent

    def module_at(self, use: Unresolved) -> str:
        """The file that the name means wherever it stands on its line. Empty if it may mean something else."""
        unit = self.unit(use.path)
        values = [self.evaluate(unit, each) for each in self.expressions_at(use.path, use.line, use.name)]
        paths = {each.path if type(each) is Unit else "" for each in values}
        return paths.pop() if len(paths) == 1 else ""

    def expressions_at(self, path: str, line: int, name: str) -> list[int]:
        return [use.expression for use in self._uses_at(path, line, name)]

    def unchecked_misfit(self, call: Edge) -> str:
        """Why the arguments do not fit the parameters as they are written, whatever else may take them."""
        unit = self.unit(call.path)
        for use in self._uses_at(call.path, call.line, call.name):
            callee = self.evaluate(unit, use.expression) if use.kind == "calls" else None
            is_target = type(callee) is Bound and callee.declaration.symbol_id == call.target
            if type(callee) is Bound and is_target and not unit.language.overloads:
                return misfit(callee, unit.facts.expressions[use.arguments])
        return ""

    def _uses_at(self, path: str, line: int, name: str) -> list[f.Use]:
        if path not in self._uses:
            table = self._uses[path] = {}
            for use in _USES.decode(self.unit(path).facts.uses):
                for number in use.lines if use.kind not in ("stores", "loads", "defers") else ():
                    table.setdefault((number, use.name), []).append(use)
        return self._uses[path].get((line, name), [])

    @contextmanager
    def with_slots(
        self, path: str, text: str
    ) -> Iterator[tuple["Inspector", list[tuple[int, Declaration, Declaration]]]]:
        """Reads a file again, for the lines on which a value of one known type stands where another is wanted.

        The declarations belong to the inspector that comes with them.
        """
        from code_context.languages.reader.slots import read_slots

        known, inspector = self.unit(path), Inspector(self.world)
        facts, slots = read_slots(known.language, known.dialect, text.encode())
        unit = inspector._units[path] = Unit(path, known.language, known.dialect, facts)
        typed = []
        for slot in slots:
            wanted = inspector.held(unit, slot.wanted)
            value = inspector.held(unit, slot.value) if type(wanted) is Object else None
            if type(wanted) is Object and type(value) is Object and not value.static:
                typed.append((slot.line, value.declaration, wanted.declaration))
        yield inspector, typed
        inspector.release()

    def miss(self, use: Unresolved) -> Miss | None:
        """None if the use is not absent, or if no one scope is to blame."""
        unit = self.unit(use.path)
        for expression in self.expressions_at(use.path, use.line, use.name):
            if self.evaluate(unit, expression) is ABSENT:
                return self._miss(unit, expression)
        return None

    def _miss(self, unit: Unit, expression: int) -> Miss | None:
        for _ in range(_MAX_ALIASES):
            operation, name, _, parts = unit.facts.expressions[expression]
            if operation == f.MEMBER:
                return self._member_miss(unit, self.held(unit, parts[0]), name)
            if operation == f.FIRST:
                expression = parts[-1]
            elif operation != f.NAME:
                return None
            elif imports := self.declared(unit, unit.facts.members, name):
                expression = imports[-1].fact.value
            else:
                return Miss("bare", name, self._own_package(unit))
        return None

    def _member_miss(self, unit: Unit, receiver: Value, name: str) -> Miss | None:
        if type(receiver) is Unit:
            exports = receiver.facts.members if receiver.facts.exports is None else receiver.facts.exports
            # If the module passes the name on, then its own import is what fails.
            return None if name in exports else Miss("module", name, (receiver.path,))
        if type(receiver) is Found:
            files = self._package(unit, receiver.name) if receiver.kind == "namespace" else ()
            return Miss("package", name, files) if files else None
        on_self = type(receiver) is Variable and receiver.name == SELF
        on_type = type(receiver) is Variable and receiver.static
        if type(receiver) is Variable:
            if not on_self:
                return None  # A type variable that was not worked out may stand for a subtype of its bound.
            receiver = receiver.bound
        choices = alternatives(receiver)
        objects = [each for each in choices if type(each) is Object]
        if len(objects) < len(choices):
            return None
        types = tuple(each.declaration for each in objects)
        files = tuple(dict.fromkeys(each.unit.path for type_ in types for each in self.family(type_)))
        return Miss("type", name, files, types, on_self, on_type or any(each.static for each in objects))

    def _own_package(self, unit: Unit) -> tuple[str, ...]:
        if not unit.language.global_names:
            return (unit.path,)
        return self._package(unit, unit.language.prefix(unit.path) + unit.facts.namespace) or (unit.path,)

    def _package(self, unit: Unit, namespace: str) -> tuple[str, ...]:
        if (unit.language, namespace) not in self._packages:
            self._packages[unit.language, namespace] = self._package_files(unit, namespace)
        return self._packages[unit.language, namespace]

    def _package_files(self, unit: Unit, namespace: str) -> tuple[str, ...]:
        """The files of the folders that hold a namespace itself, and not only namespaces below it."""
        by_folder: dict[str, list[str]] = {}
        for path in self.world.providing(unit.language, f"{namespace}."):
            by_folder.setdefault(folder_of(path), []).append(path)
        files: list[str] = []
        for paths in by_folder.values():
            prefix = unit.language.prefix(paths[0])
            if any(prefix + self.unit(path).facts.namespace == namespace for path in paths[: None if prefix else 1]):
                files += paths
        return tuple(files)


class _Sighted(Linker):
    """A linker that knows more about one top-level name than the graph may assume."""

    def __init__(self, inspector: Inspector, name: str, text_of: Callable[[str], str]) -> None:
        super().__init__(inspector.world)
        self._inspector, self._name, self._text_of = inspector, name, text_of

    def unit(self, path: str) -> Unit:
        if path not in self._units:
            known = self._inspector.unit(path)  # Its facts are unpacked already.
            self._units[path] = Unit(path, known.language, known.dialect, known.facts)
        return self._units[path]

    def place_member(self, place: Found, name: str, unit: Unit) -> Value:
        if place.kind == "file" and name == self._name:
            text = self._text_of(place.name)
            if text and not re.search(rf"\b{re.escape(name)}\b|\*\s+from\b|import\s+\*", text):
                return ABSENT
        return super().place_member(place, name, unit)

    def implicit_member(self, container: Declaration, name: str) -> Value:
        found = super().implicit_member(container, name)
        # An outside base does not have a nested type of the same name as one that was ours.
        return ABSENT if name == self._name and name[:1].isupper() and not is_known(found) else found
