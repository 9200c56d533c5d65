"""Which of a file's many wildcard imports can bring a name, so that the others need not be asked.

What a table rests on is as long as the table, so only its own file keeps that on its trail. Other files keep two keys:
`table_key`, which is touched whenever that file is linked again, and `any_file_key` for the name that they looked up.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import groupby

from code_context.index.link.units import Unit, key_of

MANY_WILDCARDS = 32
LONG_CHAIN = 32  # Of modules that each pass on the names of the next.
Node = Unit | int  # A module that the wildcards lead to, directly or not, or a wildcard's position in the file.


def table_key(path: str) -> int:
    return key_of(path, "**")


def any_file_key(name: str) -> int:
    return key_of("**", name)


class WildcardTable:
    def __init__(self) -> None:
        self.importers: dict[Node, list[Node]] = defaultdict(list)
        self.holders: dict[str, list[Unit]] = defaultdict(list)  # The modules that export or list each name.
        self.listing: set[Node] = set()  # They pass on only the names that they list.
        self.unlisted: list[Node] = []  # They may have names that we can find only by asking.
        self.unseen: list[Node] = []  # Any name may be theirs, and none can be found.
        self.in_namespaces: dict[str, list[int]] | None = None  # Positions by name, if the file imports any.
        self._positions: dict[Unit, list[int]] = {}
        self._always: list[int] = []
        self._doubting: list[int] = []

    def finish(self) -> None:
        self._always = self._leading_to(self.unlisted)
        self._doubting = self._leading_to(self.unseen, avoiding=self.listing)

    def positions(self, name: str) -> Iterator[int]:
        """Of the wildcards that may bring it, in order. Then of one that stands for all that leave it unknown."""
        holders = self.holders.get(name, [])
        for holder in holders:
            if holder not in self._positions:
                self._positions[holder] = self._leading_to([holder])
        asked = set()
        of_namespaces = (self.in_namespaces or {}).get(name, [])
        of_modules = (self._positions[holder] for holder in holders)
        for position, _ in groupby(merge(self._always, of_namespaces, *of_modules)):
            asked.add(position)
            yield position
        for position in self._doubting:
            if position not in asked:
                yield position
                return

    def is_plain_for(self, name: str) -> bool:
        """Whether every way through the wildcards gives the same answer."""
        has_only_modules = not self.unlisted and self.in_namespaces is None
        return has_only_modules and not self.listing and len(self.holders.get(name, ())) < 2

    def _leading_to(self, nodes: Iterable[Node], avoiding: Iterable[Node] = ()) -> list[int]:
        seen, pending, positions = set(avoiding), list(nodes), []
        for node in pending:
            if node in seen:
                continue
            seen.add(node)
            if isinstance(node, int):
                positions.append(node)
            else:
                pending += self.importers[node]
        return sorted(positions)
