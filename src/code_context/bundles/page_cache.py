"""What pages are made from and judged by, worked out once for an index and kept in the cache."""

from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from code_context.bundles.area_parts import AreaParts
from code_context.bundles.evidence import Evidence, gather
from code_context.bundles.manifest import digest
from code_context.bundles.model import Score
from code_context.bundles.outline import AreaOutline, outline
from code_context.bundles.scoring import score_against
from code_context.bundles.uses import AreaUses
from code_context.index.areas.model import Area
from code_context.index.index import Index

T = TypeVar("T")


class PageCache:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._parts = AreaParts(index)
        self._uses: dict[str, AreaUses] = {}
        history = [commit.id for commit in index.history.commits]
        self._inputs = digest(index.commit, index.graph.skipped, (index.config, index.areas), history)

    def outlines(self) -> list[AreaOutline]:
        return [outline(self._index, self._uses_of(area), self._parts) for area in self._index.areas.areas]

    def evidence(self, area: Area, *, with_findings: bool) -> Evidence:
        """Findings are never cached here: a scanner's report can change while the commit does not."""
        found = self.remember(
            ("evidence", area.id), Evidence, lambda: gather(self._index, self._uses_of(area), self._parts)
        )
        if with_findings:
            return replace(found, findings=self._index.health.findings(self._uses_of(area).sources, "security") or [])
        return found

    def has_evidence(self, area: Area) -> bool:
        return bool(self._index.workspace.cache.get_many([self._key(("evidence", area.id))]))

    def score(self, text: str, area: Area) -> Score:
        return self.remember(
            ("score", area.id, text), Score, lambda: score_against(text, self._index, self._uses_of(area))
        )

    def remember(self, key: tuple[object, ...], shape: type[T], compute: Callable[[], T]) -> T:
        """`key` names every input of `compute` other than the index."""
        return self._index.workspace.cache.remember(self._key(key), shape, compute)

    def _key(self, key: tuple[object, ...]) -> str:
        return f"page-cache/{digest(self._inputs, key)}"

    def _uses_of(self, area: Area) -> AreaUses:
        if area.id not in self._uses:
            self._uses[area.id] = AreaUses(self._index, area)
        return self._uses[area.id]
