"""Finds definitions by name: in a file, a module, a namespace or the prelude."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from code_context.index.link.memo import Memoizer
from code_context.index.link.units import Declaration, Memo, Unit, key_of
from code_context.index.link.values import (
    ABSENT,
    LIBRARY,
    OUTSIDE,
    UNKNOWN,
    Arguments,
    Bound,
    Namesakes,
    Overloads,
    Value,
    either,
    is_known,
    substitute,
)
from code_context.index.link.world import RecordedTree, World, global_key
from code_context.languages import extension
from code_context.languages import facts as f
from code_context.languages.language import Candidates, Found, Language, ModuleRules

ALL_WILDCARDS = "*"
_PURE_TYPES = ("interface", "type")


class Names(Memoizer, ABC):
    def __init__(self, world: World) -> None:
        super().__init__()
        self.world = world
        self.memo: Memo = {}
        self._units: dict[str, Unit] = {}
        self._preludes: dict[Language, Unit] = {}
        self._rules: dict[Language, ModuleRules] = {}

    @abstractmethod
    def evaluate(self, unit: Unit, expression: int) -> Value: ...

    @abstractmethod
    def member(self, receiver: Value, name: str, unit: Unit) -> Value: ...

    @abstractmethod
    def implicit_member(self, container: Declaration, name: str) -> Value: ...

    @abstractmethod
    def in_wildcards(self, unit: Unit, wildcards: Sequence[int], name: str) -> Value: ...

    @abstractmethod
    def shared_wildcards_for(self, unit: Unit, group: str, name: str) -> Sequence[Declaration]: ...

    @abstractmethod
    def reexported(self, module: Unit, name: str) -> Value: ...

    def unit(self, path: str) -> Unit:
        if path not in self._units:
            self._units[path] = Unit(path, *self.world.dialect(path), self.world.facts(path))
        return self._units[path]

    def release(self) -> None:
        """Forget every result. Values are hidden from the cycle collector, so nothing else would free them."""
        for unit in (*self._units.values(), *self._preludes.values()):
            unit.release()
        for table in (self.memo, self._units, self._preludes):
            table.clear()

    def rules(self, language: Language) -> ModuleRules:
        if language not in self._rules:
            self._rules[language] = language.rules(RecordedTree(self.world, language, self))
        return self._rules[language]

    def library(self, language: Language, name: str) -> Value:
        language = language.prelude_owner
        if language not in self._preludes:
            dialect = language.dialects[extension(language.prelude)]
            self._preludes[language] = Unit("", language, dialect, self.world.prelude(language))
        prelude = self._preludes[language]
        indexes = prelude.facts.members.get(name)
        if not indexes:
            return self.library(language.family, name) if language.family else LIBRARY
        return self.gather([Bound(prelude.declaration(index), {}) for index in indexes])

    def value_of(self, declaration: Declaration, expression: int) -> Value:
        """Evaluate a part of a definition."""
        if not declaration.unit.is_prelude:
            self.trail.append(declaration.key)
        return self.evaluate(declaration.unit, expression)

    def declared(self, unit: Unit, members: dict[str, tuple[int, ...]] | None, name: str) -> list[Declaration]:
        if not unit.is_prelude:
            self.trail.append(unit.key_of(name))
        indexes = members.get(name) if members else None
        return [unit.declaration(index) for index in indexes] if indexes else []

    def bind(self, declarations: Sequence[Declaration], arguments: Arguments | None = None) -> Value:
        return self.gather([Bound(declaration, arguments or {}) for declaration in declarations])

    def gather(self, found: Sequence[Bound]) -> Value:
        """One value for the definitions that share a name."""
        if len(found) == 1 and found[0].declaration.kind != "alias":
            return found[0]
        functions, types, values = [], [], []
        aliased: list[Value] = []
        for bound in found:
            declaration = bound.declaration
            if declaration.kind == "alias":
                target = substitute(self.value_of(declaration, declaration.fact.value), bound.arguments)
                if type(target) is Bound and target.declaration.kind == "method":
                    functions.append(target)  # An extension method is one more overload.
                else:
                    aliased.append(target)
            elif declaration.kind in f.FUNCTIONS:
                functions.append(bound)
            elif declaration.kind in f.CONTAINERS or declaration.kind == "type":
                types.append(bound)
            else:
                values.append(bound)
        function = _overloaded(functions)
        classes = [bound for bound in types if bound.declaration.kind not in _PURE_TYPES]
        is_one_sort = sum(map(bool, (functions, types, values))) < 2
        if is_one_sort and len(classes) in (0, len(types)):
            return either([*function, *types, *values, *aliased])
        value = either([*(values or function or classes or types), *aliased])
        return Namesakes(value, either(classes or types) if types else value, either(function) if function else value)

    def look_up(self, unit: Unit, name: str, container: int) -> Value:
        """A bare name that is no local variable."""
        language = unit.language
        miss: Value = LIBRARY if name in language.builtins else ABSENT
        for found in self._outwards(unit, name, unit.declaration(container) if container >= 0 else None):
            if isinstance(found, list):
                if not _is_partial(found):
                    return self.bind(found)
            elif is_known(found):
                return found
            elif miss is ABSENT:
                miss = found
        library = self.library(language, name)
        if library is not LIBRARY:
            return library
        may_be_hidden = unit.facts.incomplete or name in unit.facts.damaged_names
        return UNKNOWN if miss is ABSENT and may_be_hidden else miss

    def _outwards(self, unit: Unit, name: str, container: Declaration | None) -> Iterator[Value | list[Declaration]]:
        """What each enclosing scope has to say, innermost first."""
        language, facts = unit.language, unit.facts
        while container is not None:
            if container.kind in ("namespace", "module"):
                yield self.declared(unit, container.fact.members, name)
                if container.kind == "namespace":
                    yield from self._in_namespaces(unit, container.fact.global_name, name)
                self.trail.append(container.key)
                yield self.in_wildcards(unit, container.fact.wildcards, name)
            if container.kind != "namespace" and language.implicit_members:
                yield self.implicit_member(container, name)
            container = container.parent
        yield self.declared(unit, facts.members, name)
        self.trail.append(unit.key_of(ALL_WILDCARDS))
        if language.global_names:
            yield from self._in_namespaces(unit, facts.namespace, name)
        if facts.wildcards and not language.explicit_exports:
            yield self.in_wildcards(unit, facts.wildcards, name)
        if language.global_names and not unit.is_prelude:
            rules = self.rules(language)
            yield self.global_name(unit, language.prefix(unit.path) + name)
            origin = rules.origin(unit.path)
            for shared in self.shared_wildcards_for(unit, rules.import_group(origin), name):
                yield self.in_wildcards(shared.unit, [shared.fact.value], name)
            yield from (self.global_name(unit, f"{namespace}.{name}") for namespace in rules.implicit_imports(origin))

    def _in_namespaces(self, unit: Unit, namespace: str, name: str) -> Iterator[Value]:
        prefix = unit.language.prefix(unit.path)
        while namespace:
            yield self.global_name(unit, f"{prefix}{namespace}.{name}")
            namespace = namespace.rpartition(".")[0] if unit.language.sees_outer_namespaces else ""

    def providers(self, unit: Unit, name: str) -> list[Declaration]:
        """The definitions that files provide under a name, from whichever files."""
        return [declaration for path in self._providing(unit, name) for declaration in self._provided(path, name)]

    def _providing(self, unit: Unit, name: str) -> Sequence[str]:
        self.trail.append(global_key(name))
        return self.world.providing(unit.language, name)

    def _provided(self, path: str, name: str) -> list[Declaration]:
        provider = self.unit(path)
        indexes = provider.facts.globals[name.removeprefix(provider.language.prefix(path))]
        declarations = [provider.declaration(index) for index in indexes]
        self.trail.extend(declaration.key for declaration in declarations)
        return declarations

    def global_name(self, unit: Unit, name: str) -> Value:
        origin = self.rules(unit.language).origin(unit.path)
        return self.recall(self.memo, (unit.language, origin, name, 0), UNKNOWN, self._global_name, unit, origin, name)

    def _global_name(self, unit: Unit, origin: str, name: str) -> Value:
        rules, paths = self.rules(unit.language), self._providing(unit, name)
        if not paths:
            return Found("namespace", name) if self._providing(unit, f"{name}.") else self._file_class(rules, name)
        chosen = rules.choose(origin, self._candidates(unit, name, paths)) if len(paths) > 1 else paths
        declarations = [declaration for path in chosen for declaration in self._provided(path, name)]
        if declarations and len(chosen) < len(paths) and all(each.fact.flags & f.BODILESS for each in declarations):
            further = rules.choose(origin, Candidates([path for path in paths if path not in chosen]))
            declarations += [declaration for path in further for declaration in self._provided(path, name)]
        declarations = [each for each in declarations if not each.fact.flags & f.BODILESS] or declarations
        if declarations and all(each.fact.flags & f.OPEN for each in declarations):
            declarations = declarations[:1]
        return self.bind(declarations) if declarations else UNKNOWN

    def _candidates(self, unit: Unit, name: str, paths: Sequence[str]) -> Candidates:
        candidates: Candidates = self.memo.setdefault((unit.language, name, None), Candidates(paths))
        return candidates

    def _file_class(self, rules: ModuleRules, name: str) -> Value:
        namespace, _, last = name.rpartition(".")
        files = [self.opened(Found("file", path)) for path in rules.files_called(last)]
        inside = [each for each in files if type(each) is not Unit or each.facts.namespace == namespace]
        return either(inside) if inside else ABSENT

    def imported(self, unit: Unit, module: str) -> Value:
        rules = self.rules(unit.language)
        origin = rules.origin(unit.path)
        key = (unit.language, origin, module)
        return self.recall(self.memo, key, UNKNOWN, self._imported, unit, origin, module)

    def _imported(self, unit: Unit, origin: str, module: str) -> Value:
        found = self.rules(unit.language).resolve(origin, module)
        if found is not None and found.kind == "namespace" and not self._providing(unit, f"{found.name}."):
            return OUTSIDE
        return self.opened(found)

    def opened(self, found: Found | None) -> Value:
        if found is None:
            return OUTSIDE
        if found.kind == "file":
            self.trail.append(key_of(found.name, ALL_WILDCARDS))
            return self.unit(found.name) if found.name in self.world.provides else found
        return LIBRARY if found.kind == "library" else found

    def place_member(self, place: Found, name: str, unit: Unit) -> Value:
        """A member of a namespace, a folder, or a file that is not parsed."""
        if place.kind == "namespace":
            return self.global_name(unit, f"{place.name}.{name}" if place.name else name)
        if inner := self.rules(unit.language).submodule(place, name):
            return self.opened(inner)
        return ABSENT if place.kind == "folder" else UNKNOWN

    def module_member(self, module: Unit, name: str) -> Value:
        return self.recall(module.memo, name, ABSENT, self._module_member, module, name)

    def _module_member(self, module: Unit, name: str) -> Value:
        facts = module.facts
        exports = facts.members if facts.exports is None else facts.exports
        declarations = self.declared(module, exports, name)
        inner = self.rules(module.language).submodule(Found("file", module.path), name)
        if inner and all(each.kind == "alias" and self._imports_itself(each, name) for each in declarations):
            return self.opened(inner)
        if declarations:
            return self.bind(declarations)
        self.trail.append(module.key_of(ALL_WILDCARDS))
        if name != f.WHOLE_MODULE and (whole := self.declared(module, exports, f.WHOLE_MODULE)):
            return self.member(self.bind(whole), name, module)
        found = ABSENT if name in ("default", f.WHOLE_MODULE) else self.reexported(module, name)
        return UNKNOWN if found is ABSENT and facts.incomplete else found

    def _imports_itself(self, alias: Declaration, name: str) -> bool:
        """A package that imports its own submodule asks itself for that name."""
        operation, member, _, parts = alias.unit.facts.expressions[alias.fact.value]
        return operation == f.MEMBER and member == name and self.evaluate(alias.unit, parts[0]) is alias.unit


def _overloaded(functions: list[Bound]) -> list[Value]:
    """Functions of one name in different files are alternatives, such as one for each platform."""
    groups: dict[Unit | None, list[Bound]] = {}
    for bound in functions:
        unit = bound.declaration.unit
        spans_files = unit.language.overloads and bound.declaration.kind in ("method", "constructor")
        groups.setdefault(None if spans_files else unit, []).append(bound)
    return [Overloads(tuple(group)) if len(group) > 1 else group[0] for group in groups.values()]


def _is_partial(declarations: list[Declaration]) -> bool:
    """Whether other files may hold the rest: a prototype's body, more overloads, another part of a type."""
    for each in declarations:
        overloaded = each.unit.language.overloads and each.kind == "function"
        may_go_on = overloaded or each.fact.flags & (f.BODILESS | f.OPEN)
        if each.unit.is_prelude or not each.fact.global_name or not may_go_on:
            return each.kind == "namespace"
    return True
