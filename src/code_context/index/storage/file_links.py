"""One file's edges and unresolved uses. Most askers want a few of them, so each part is unpacked when it is needed."""

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import attrgetter

from code_context.groups import grouped
from code_context.index.model import Edge, EdgeKind, Unresolved, path_of
from code_context.index.storage.snapshot import PackedEdge, PackedLinks

_LINE = attrgetter("line")


class FileLinks:
    def __init__(self, path: str, packed: PackedLinks, sources: Callable[[], Sequence[str]]) -> None:
        """`sources` gives, for each line, the id of the innermost symbol there."""
        self._path, self._packed, self._read_sources = path, packed, sources
        self._into: dict[str, list[Edge]] = {}

    @cached_property
    def edges(self) -> list[Edge]:
        return self._unpacked(self._packed.edges)

    def edges_into(self, path: str) -> list[Edge]:
        if path not in self._into:
            self._into[path] = self._unpacked(self._by_target_file.get(path, ()))
        return self._into[path]

    def targets(self, kind: EdgeKind | None) -> set[str]:
        return {target for its_kind, target, _, _, _ in self._packed.edges if kind in (None, its_kind)}

    @cached_property
    def unresolved(self) -> list[Unresolved]:
        path, sources = self._path, self._sources
        uses = {
            Unresolved(kind, sources[line], path, line, name, state): None
            for kind, name, state, lines in self._packed.unresolved
            for line in lines
        }
        return sorted(uses, key=_LINE)

    @cached_property
    def _by_target_file(self) -> dict[str, list[PackedEdge]]:
        return grouped(self._packed.edges, lambda row: path_of(row[1]))

    @cached_property
    def _sources(self) -> Sequence[str]:
        return self._read_sources()

    def _unpacked(self, rows: Sequence[PackedEdge]) -> list[Edge]:
        if not rows:
            return []
        path, sources = self._path, self._sources
        edges = {
            Edge(kind, sources[line], target, path, line, name, misfit): None
            for kind, target, name, misfit, lines in rows
            for line in lines
        }
        return sorted(edges, key=_LINE)
