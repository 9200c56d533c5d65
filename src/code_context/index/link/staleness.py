"""Which keys a change to one file touches. See `memo`."""

from collections import defaultdict

from code_context.index.link.namespace_imports import ANY_NAMESPACE
from code_context.index.link.providers import full_name
from code_context.index.link.units import key_of
from code_context.index.link.wildcards import any_file_key
from code_context.index.link.world import global_key
from code_context.languages import facts as f

_HOLDS_A_DEFINITION = (f.NAME, f.DEFINITION, f.INJECTED)


def changed_keys(path: str, prefix: str, before: f.Facts | None, after: f.Facts | None) -> set[int]:
    numbers: dict[object, int] = {}
    old, new = (_meanings(facts, numbers) if facts else {} for facts in (before, after))
    keys = set()
    for name in old.keys() | new.keys():
        if old.get(name) == new.get(name):
            continue
        if name.startswith("@"):
            keys.add(global_key(full_name(prefix, name[1:])))
            if name.endswith(".") and not name.startswith("@+"):
                keys.add(ANY_NAMESPACE)
        else:
            keys.update((key_of(path, name[1:]), any_file_key(name[1:])))
    return keys


def _meanings(facts: f.Facts, numbers: dict[object, int]) -> dict[str, list[object]]:
    """All that the linker can learn under each name, with no line or position in it.

    `numbers` gives equal expressions of two versions the same number.
    """
    definitions = facts.definitions
    same: list[int] = []
    for operation, text, number, parts in facts.expressions:
        subject = definitions[number].label if operation in _HOLDS_A_DEFINITION and number >= 0 else number
        same.append(numbers.setdefault((operation, text, subject, *[same[part] for part in parts]), len(numbers)))

    def meaning(each: f.Definition) -> tuple[object, ...]:
        parent = definitions[each.parent].label if each.parent >= 0 else ""
        expressions = [(each.value, each.declared, each.owner), each.parameter_types, each.bases, each.wildcards]
        # An interface is matched by all of its members, and a type with none is only a marker.
        names = list(each.members or ()) if each.kind == "interface" else bool(each.members)
        numbered = [[same[part] for part in parts] for parts in expressions]
        return (
            each.label,
            each.kind,
            parent,
            each.flags,
            each.global_name,
            each.parameters,
            each.type_parameters,
            names,
            numbered,
            facts.incomplete,
        )

    described = [meaning(definition) for definition in definitions]
    meanings: dict[str, list[object]] = defaultdict(list)
    meanings["#*"].append(([same[each] for each in facts.wildcards], facts.namespace, facts.incomplete))
    for definition, description in zip(definitions, described, strict=True):
        meanings[f"#{definition.name}"].append(description)
    tables = [
        ("#", facts.members),
        ("#", facts.exports),
        ("@", facts.globals),
        *(("#", each.members) for each in definitions),
    ]
    for number, (sigil, table) in enumerate(tables):
        for name, indexes in table.items() if table else ():
            meanings[sigil + name].append((min(number, 3), [described[index] for index in indexes]))
    for interface in (each for each in definitions if each.kind == "interface" and each.members):
        # Where many interfaces share a method, they are told apart by their other methods.
        names = tuple(interface.members or ())
        together = numbers.setdefault(names, len(numbers))
        for name in names:
            if f"?{name}" in facts.globals:
                meanings[f"@?{name}"].append(together)
    return meanings
