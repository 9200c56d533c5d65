"""Which of many imported namespaces can bring a name.

An answer rests on `ANY_NAMESPACE` and on the name's `any_file_key`.
"""

from collections.abc import Iterable, Mapping, Sequence

from code_context.index.link.units import Declaration, key_of
from code_context.index.link.values import Special, Value
from code_context.index.link.world import World
from code_context.languages.language import Found, Language

ANY_NAMESPACE = key_of("**", ".")  # Touched when a file enters or leaves one.


def namespace_of(source: Value | None) -> str:
    return source.name if type(source) is Found and source.kind == "namespace" else ""


def positions_by_name(world: World, language: Language, namespaces: Mapping[str, int]) -> dict[str, list[int]]:
    """For each name in the namespaces, the positions of those that hold it, in order."""
    holding: dict[str, set[int]] = {}
    for path in {path for namespace in namespaces for path in world.providing(language, f"{namespace}.")}:
        prefix = world.dialect(path)[0].prefix(path)
        for provided in world.provides[path].split("\n"):
            namespace, _, name = (prefix + provided).removesuffix(".").rpartition(".")
            if namespace in namespaces:
                holding.setdefault(name, set()).add(namespaces[namespace])
    return {name: sorted(positions) for name, positions in holding.items()}


class SharedTable:
    """For the imports that hold in a whole project, such as `global using`."""

    def __init__(self, world: World, wildcards: Sequence[Declaration], sources: Iterable[Value | None]) -> None:
        """`sources` has what each wildcard imports, or None if that is no module."""
        self._wildcards = wildcards
        self._always: list[int] = []
        namespaces: dict[str, int] = {}
        foreign: dict[Special, int] = {}  # The first of each sort answers for all.
        for position, source in enumerate(sources):
            if namespace := namespace_of(source):
                namespaces.setdefault(namespace, position)
            elif type(source) is Special:
                foreign.setdefault(source, position)
            else:
                self._always.append(position)
        self._always += foreign.values()
        self._holding = positions_by_name(world, wildcards[0].unit.language, namespaces)

    def wildcards_for(self, name: str) -> list[Declaration]:
        return [self._wildcards[position] for position in sorted([*self._always, *self._holding.get(name, ())])]
