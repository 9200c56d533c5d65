"""Work that needs the index and the cache, on other cores. Python's threads would only take turns."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from code_context.index.workers import Lost, available_cores, in_a_worker, run_batches
from code_context.index.workspace import Workspace
from code_context.progress import Progress

T = TypeVar("T")
_MOST_WORKERS = 4  # Each unpacks its own copy of the edges that it reads.


@contextmanager
def on_second_core(workspace: Workspace, work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Gives a function that waits for the result. `work` must warn of nothing, and change nothing but the cache.

    Where no worker can be had, or it fails, that function does the work, so that any error shows.
    """
    if _usable_cores(workspace) < 2:
        yield work
        return

    def quietly() -> tuple[T, set[str]]:
        workspace.progress = Progress()
        return work(), workspace.cache.used_keys()

    workspace.cache.close()  # SQLite forbids taking an open connection across a fork.
    with in_a_worker(quietly) as answer:

        def result() -> T:
            if (answered := answer()) is None:
                return work()
            value, keys = answered
            workspace.cache.mark_used(keys)
            return value

        yield result


def fill_cache(workspace: Workspace, work: Callable[[T], object], items: Sequence[T]) -> None:
    """Runs `work` in workers, only for what it leaves in the cache. Callers must not count on it."""
    cores = min(_usable_cores(workspace), len(items), _MOST_WORKERS)
    if cores < 2 or not workspace.cache.has_file:
        return

    def quietly(positions: Sequence[int]) -> Iterator[set[str]]:
        workspace.progress = Progress()
        for position in positions:
            known = workspace.cache.used_keys()
            work(items[position])
            yield workspace.cache.used_keys() - known

    workspace.cache.close()
    for results in run_batches(quietly, [[position] for position in range(len(items))], cores, seconds=0):
        for _, keys in results:
            if not isinstance(keys, Lost):
                workspace.cache.mark_used(keys)  # An exported cache holds only what its run has used.


def _usable_cores(workspace: Workspace) -> int:
    # A child would inherit the locks that other threads hold, and nothing would release them.
    if threading.active_count() - workspace.progress.threads > 1:
        return 1
    return workspace.settings.workers or available_cores()
