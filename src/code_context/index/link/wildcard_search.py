"""Searches wildcard imports and re-exports for a name, through a table where they are many."""

from abc import ABC
from collections.abc import Iterable, Sequence

from code_context.groups import grouped
from code_context.index.link.memo import ANY_CHANGE
from code_context.index.link.names import ALL_WILDCARDS, Names
from code_context.index.link.namespace_imports import ANY_NAMESPACE, SharedTable, namespace_of, positions_by_name
from code_context.index.link.units import Declaration, Unit
from code_context.index.link.values import ABSENT, LIBRARY, UNKNOWN, Special, Value, is_known
from code_context.index.link.wildcards import LONG_CHAIN, MANY_WILDCARDS, Node, WildcardTable, any_file_key, table_key
from code_context.index.link.world import World, global_key
from code_context.languages import facts as f


class WildcardSearch(Names, ABC):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._reexports = 0  # How many modules are passing the question on.

    def in_wildcards(self, unit: Unit, wildcards: Sequence[int], name: str) -> Value:
        miss: Value = ABSENT
        is_long = len(wildcards) >= MANY_WILDCARDS and wildcards is unit.facts.wildcards
        for wildcard in self._wildcards_for(unit, name) if is_long else wildcards:
            source = self.evaluate(unit, wildcard)
            if type(source) is Unit and self._withholds(source, name):
                continue
            found = self.member(source, name, unit)
            if is_known(found):
                return found
            # Where names are global, one that we define hides the library's.
            if found is not ABSENT and not (found is LIBRARY and unit.language.global_names):
                miss = UNKNOWN
        return miss

    def _wildcards_for(self, unit: Unit, name: str) -> Iterable[int]:
        length = len(self.trail)
        table = self.wildcard_table(unit)
        self.trail[length:] = table_key(unit.path), any_file_key(name)
        wildcards = unit.facts.wildcards
        if table and table.in_namespaces is not None:
            self.trail.append(ANY_NAMESPACE)
            if self.rules(unit.language).files_called(name):  # No file provides such a class by name.
                return wildcards
        return wildcards if table is None else (wildcards[position] for position in table.positions(name))

    def wildcard_table(self, unit: Unit) -> WildcardTable | None:
        """None where the wildcards' own meaning depends on a search through them."""
        self.trail.append(table_key(unit.path))
        return self.recall(unit.memo, ("wildcard", "table"), None, self._wildcard_table, unit)

    def _wildcard_table(self, unit: Unit) -> WildcardTable | None:
        table = WildcardTable()
        imports: list[tuple[Node, Unit, int]] = [(n, unit, each) for n, each in enumerate(unit.facts.wildcards)]
        namespaces: dict[str, int] = {}
        for importer, file, wildcard in imports:
            source = self.evaluate(file, wildcard)
            if self._cut:
                return None
            if type(source) is Special and source is not LIBRARY:
                table.unseen.append(importer)
            elif isinstance(importer, int) and (namespace := namespace_of(source)):
                namespaces.setdefault(namespace, importer)
            elif type(source) is not Unit:
                table.unlisted.append(importer)
            elif source is not unit:
                if source not in table.importers:
                    self._enter(source, table)
                    imports += [(source, source, each) for each in source.facts.wildcards]
                table.importers[source].append(importer)
        if namespaces:
            table.in_namespaces = positions_by_name(self.world, unit.language, namespaces)
        table.finish()
        return table

    def _enter(self, module: Unit, table: WildcardTable) -> None:
        facts = module.facts
        self.trail.append(module.key_of(ALL_WILDCARDS))
        exports = facts.members if facts.exports is None else facts.exports
        names = set(exports)
        if listings := self.declared(module, facts.members, f.LISTED):
            table.listing.add(module)
            names.update(listings[0].fact.members or ())
        for name in names:
            table.holders[name].append(module)
        if self.declared(module, exports, f.WHOLE_MODULE) or self.rules(module.language).has_submodules(module.path):
            table.unlisted.append(module)
        if facts.incomplete:
            table.unseen.append(module)

    def _withholds(self, module: Unit, name: str) -> bool:
        listings = self.declared(module, module.facts.members, f.LISTED)
        return bool(listings) and not self.declared(module, listings[0].fact.members, name)

    def shared_wildcards_for(self, unit: Unit, group: str, name: str) -> Sequence[Declaration]:
        language, length = unit.language, len(self.trail)
        groups = self.recall(self.memo, (language, f.SHARED_WILDCARD), None, self._shared_wildcards, unit) or {}
        shared = groups.get(group, ())
        keys = [global_key(f.SHARED_WILDCARD)]  # It changes with any of them.
        if len(shared) >= MANY_WILDCARDS:
            table = self.recall(self.memo, (f.SHARED_WILDCARD, language, group), None, self._shared_table, shared)
            shared = table.wildcards_for(name) if table else shared
            keys += ANY_NAMESPACE, any_file_key(name)
        self.trail[length:] = keys
        return shared

    def _shared_wildcards(self, unit: Unit) -> dict[str, list[Declaration]] | None:
        rules = self.rules(unit.language)
        shared = self.providers(unit, f.SHARED_WILDCARD)
        return grouped(shared, lambda each: rules.import_group(rules.origin(each.unit.path)))

    def _shared_table(self, shared: Sequence[Declaration]) -> SharedTable | None:
        def source(wildcard: Declaration) -> Value | None:
            operation, module, _, _ = wildcard.unit.facts.expressions[wildcard.fact.value]
            return self.imported(wildcard.unit, module) if operation == f.IMPORT else None

        return SharedTable(self.world, shared, map(source, shared))

    def reexported(self, module: Unit, name: str) -> Value:
        self._reexports += 1
        found = self._down_the_chain(module, name) if self._reexports == LONG_CHAIN else None
        if found is None:
            found = self.in_wildcards(module, module.facts.wildcards, name)
        self._reexports -= 1
        return found

    def _down_the_chain(self, module: Unit, name: str) -> Value | None:
        """Skips the modules that only pass the name on. None if each must be asked."""
        length = len(self.trail)
        table = self.wildcard_table(module)
        del self.trail[length:]
        if table is None or not table.is_plain_for(name):
            return None
        self.trail.append(ANY_CHANGE)
        if name not in table.holders:
            return UNKNOWN if table.unseen else ABSENT
        found = self.module_member(table.holders[name][0], name)
        return found if is_known(found) else None
