"""One piece of work on another core, while this process goes on. Python's threads would only take turns."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from code_context.index.workers import available_cores, in_a_worker
from code_context.index.workspace import Workspace
from code_context.progress import Progress

T = TypeVar("T")


@contextmanager
def on_second_core(workspace: Workspace, work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Gives a function that waits for the result. `work` must warn of nothing, and change nothing but the cache.

    Where no worker can be had, or it fails, that function does the work, so that any error shows.
    """
    # A child would inherit the locks that other threads hold, and nothing would release them.
    if threading.active_count() > 1 or (workspace.settings.workers or available_cores()) < 2:
        yield work
        return

    def quietly() -> tuple[T, list[str]]:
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
