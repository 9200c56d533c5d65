"""Which of the imports that hold in a whole project, such as `global using`, can bring a name."""

from collections.abc import Iterable, Sequence

from code_context.index.link.units import Declaration, key_of
from code_context.index.link.values import Special, Value
from code_context.index.link.world import World
from code_context.languages.language import Found

ANY_NAMESPACE = key_of("**", ".")  # Touched when a file enters or leaves one.


class SharedTable:
    def __init__(self, world: World, wildcards: Sequence[Declaration], sources: Iterable[Value | None]) -> None:
        """`sources` has what each wildcard imports, or None if that is no module."""
        self._wildcards = wildcards
        self._always: list[int] = []
        self._holding: dict[str, set[int]] = {}
        namespaces: dict[str, int] = {}
        foreign: dict[Special, int] = {}  # The first of each sort answers for all.
        for position, source in enumerate(sources):
            if type(source) is Found and source.kind == "namespace":
                namespaces.setdefault(source.name, position)
            elif type(source) is Special:
                foreign.setdefault(source, position)
            else:
                self._always.append(position)
        self._always += foreign.values()
        language = wildcards[0].unit.language
        for path in {path for namespace in namespaces for path in world.providing(language, f"{namespace}.")}:
            for provided in world.provides[path].split("\n"):
                namespace, _, name = provided.removesuffix(".").rpartition(".")
                if namespace in namespaces:
                    self._holding.setdefault(name, set()).add(namespaces[namespace])

    def wildcards_for(self, name: str) -> list[Declaration]:
        return [self._wildcards[position] for position in sorted([*self._always, *self._holding.get(name, ())])]
