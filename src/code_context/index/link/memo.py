"""Remembers results together with what they were derived from.

Each result carries a trail: the keys of the definitions, global names and paths that were consulted for it, and the
trails of the results that it used. A file is linked again exactly when a change touches a key on its trails.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from code_context.index.background import in_background
from code_context.index.link.units import Memo, key_of

T = TypeVar("T")
Trail = list[Any]  # Of keys and of other trails.
# Every change touches it. It stands for a trail that is too long for each of many files to keep.
ANY_CHANGE = key_of("***", "")
_LEVELS_PER_STACK = 40  # Keeps each thread within Python's recursion limit.
_MAX_DEPTH = 4_000  # Bounds the threads. A link in a chain of definitions takes two to four levels.
_LONGEST_TRAIL = 2_000  # That of a type with several hundred extensions.
_RUNNING = (None, None, True)


class Memoizer:
    def __init__(self) -> None:
        self.trail: Trail = []
        self._depth = 0
        self._cut = False
        self._provisional: list[tuple[Memo, Hashable]] = []

    def recall(self, memo: Memo, key: Hashable, fallback: T, compute: Callable[..., T], *arguments: object) -> T:
        """`fallback` is the result for a question that its own answer depends on."""
        entry = memo.get(key)
        value: T
        if entry is not None:
            value, trail, cut = entry
            if cut:
                self._cut = True
                if entry is _RUNNING:
                    return fallback
        elif self._depth > _MAX_DEPTH:
            self._cut = True
            return fallback
        else:
            outer_trail, outer_cut = self.trail, self._cut
            self.trail = trail = []
            self._cut = False
            self._depth += 1
            memo[key] = _RUNNING
            value = compute(*arguments) if self._depth % _LEVELS_PER_STACK else _on_a_new_stack(compute, arguments)
            memo[key] = (value, trail, self._cut)
            if self._cut:
                self._provisional.append((memo, key))
            self._depth -= 1
            self.trail, self._cut = outer_trail, outer_cut or self._cut
        if trail:
            self.trail.append(trail)
        return value

    def bound_trail(self) -> None:
        """For a result that many files may use."""
        if len(self.trail) > _LONGEST_TRAIL:
            self.trail[:] = [ANY_CHANGE]

    def finish_file(self) -> set[int]:
        """The keys that were consulted since the last call.

        Where a cycle was cut depends on where it was entered. Such results last for one file only, so that a file's
        edges never depend on which files were linked before it.
        """
        for memo, key in self._provisional:
            del memo[key]
        keys: set[int] = set()
        seen: set[int] = set()
        pending = [self.trail]
        for trail in pending:
            for item in trail:
                if type(item) is int:
                    keys.add(item)
                elif id(item) not in seen:
                    seen.add(id(item))
                    pending.append(item)
        self.trail, self._cut, self._provisional = [], False, []
        return keys


def _on_a_new_stack(compute: Callable[..., T], arguments: tuple[object, ...]) -> T:
    """Giving up instead would make a long chain's answer depend on how much of it other files had followed."""
    with in_background(lambda: compute(*arguments)) as result:
        return result()
