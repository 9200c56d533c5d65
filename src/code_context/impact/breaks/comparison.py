"""The two sides of a change, with what several finders need to know about them."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from itertools import islice
from typing import TypeVar

from code_context.git.diff import LineMap
from code_context.impact.breaks.side import Side
from code_context.impact.breaks.stale_imports import StaleImports
from code_context.impact.breaks.unseen_homes import UnseenHomes
from code_context.impact.change import Change
from code_context.impact.symbols import SymbolDiff
from code_context.index.model import Edge, Symbol, Unresolved, written

T = TypeVar("T")


class Comparison:
    def __init__(self, change: Change) -> None:
        self.change = change
        self.base, self.head = change.base.graph, change.head.graph
        self.before, self.after = Side(self.base), Side(self.head)
        self.stale_imports = StaleImports(change)
        self.unseen_homes = UnseenHomes(change)
        self.cut_short = False  # A finder reached one of its limits.
        self._lines_back: dict[str, LineMap] = {}
        self._settled: dict[str, set[tuple[int, str]]] = {}
        self._old_edges: dict[str, dict[tuple[int, str], Edge]] = {}

    @cached_property
    def relinked(self) -> list[str]:
        """The files whose uses resolve differently. What a file that was not parsed used to do is unknown."""
        paths = self.head.relinked_since(self.base)
        unread = {path for path in self.base.skipped if not self.base.files[path].read_as}
        return [path for path in paths if self.change.old_path(path) not in unread]

    @cached_property
    def newly_absent(self) -> list[Unresolved]:
        """A name that was absent in a file before is an old fault, or something that the graph cannot see."""
        found = []
        for path in self.relinked:
            if absent := [use for use in self.head.unresolved(path) if use.state == "absent"]:
                old = {use.name for use in self.base.unresolved(self.change.old_path(path)) if use.state == "absent"}
                found += [use for use in absent if use.name not in old]
        return found

    def is_written_anew(self, name: str) -> bool:
        """Whether a line that the change adds to parsed code has this word."""
        return name in self._added_words

    @cached_property
    def _added_words(self) -> set[str]:
        words: set[str] = set()
        for path in self.head.texts(path for path in self.change.files if self.is_parsed(path)):
            for number in self.change.files[path].added_lines():
                words.update(re.findall(r"[\w$]+", self.after.line(path, number)))
        return words

    def at_most(self, limit: int, items: Collection[T]) -> list[T]:
        """The first ones. If that is not all, the report says so."""
        self.cut_short |= len(items) > limit
        return list(islice(items, limit))

    def is_parsed(self, path: str) -> bool:
        """In the head."""
        return path in self.head.files and bool(self.head.files[path].language)

    @cached_property
    def diffs(self) -> dict[str, SymbolDiff]:
        """By the symbol's id in the base."""
        return {diff.old.id: diff for diff in self.change.symbols if diff.old}

    @cached_property
    def diffs_in_head(self) -> dict[str, SymbolDiff]:
        return {diff.new.id: diff for diff in self.change.symbols if diff.new}

    @cached_property
    def departed(self) -> dict[str, list[Symbol]]:
        """By name, what is no longer where it was."""
        gone = [diff.old for diff in self.diffs.values() if diff.old and diff.change != "modified"]
        for file in self.change.files.values():
            if file.status == "renamed":
                gone += self.base.symbols(file.old_path)
        by_name = defaultdict(list)
        for symbol in gone:
            by_name[symbol.name].append(symbol)
        return dict(by_name)

    def old_line(self, path: str, line: int) -> int | None:
        """Where a line of the head stood in the base. None if the change adds or edits it."""
        if path not in self.change.files:
            return line
        if path not in self._lines_back:
            self._lines_back[path] = self.change.files[path].lines.reversed()
        return self._lines_back[path].moved(line)

    def old_edge(self, path: str, line: int, name: str) -> Edge | None:
        """What a name led to in the base, on a line that the change leaves alone."""
        old_line = self.old_line(path, line)
        if not old_line:
            return None
        if path not in self._old_edges:
            edges = self.base.edges_from(self.change.old_path(path))
            self._old_edges[path] = {(edge.line, edge.name): edge for edge in edges}
        return self._old_edges[path].get((old_line, name))

    def settled_uses(self, path: str) -> set[tuple[int, str]]:
        """The lines and names in a file of the head that the graph either resolves or knows to lead nowhere."""
        if path not in self._settled:
            missing = [use for use in self.head.unresolved(path) if use.state != "unknown"]
            self._settled[path] = {(edge.line, edge.name) for edge in self.head.edges_from(path)}
            self._settled[path].update((use.line, use.name) for use in missing)
        return self._settled[path]

    def fate(self, target: Symbol) -> str:
        """What became of a definition of the base."""
        name, path = f"`{written(target)}`", self.change.new_path(target.path)
        if diff := self.diffs.get(target.id):
            if diff.new is None:
                return f"{name} is removed"
            if diff.change == "renamed":
                return f"{name} is now named `{diff.new.name}`"
            if target.exported and not diff.new.exported:
                return f"{name} is no longer exported"
            path = diff.new.path
        if path != target.path:
            return f"{name} moved to `{path}`"
        return f"{name} is no longer available here"

    def fate_of_file(self, lost: str) -> str:
        moved = self.change.new_path(lost)
        return f"`{lost}` is removed" if moved == lost else f"`{lost}` moved to `{moved}`"
