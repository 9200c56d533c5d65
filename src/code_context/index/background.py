"""Work that mostly waits for another process. Importing concurrent.futures would cost more than the overlap saves."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from threading import Event, Thread
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def in_background(work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Gives a function that waits for the result, or raises what `work` raised."""
    results: list[T] = []
    errors: list[Exception] = []

    def run() -> None:
        try:
            results.append(work())
        except Exception as error:
            errors.append(error)

    def result() -> T:
        thread.join()
        if errors:
            raise errors[0]
        return results[0]

    thread = Thread(target=run)
    thread.start()
    try:
        yield result
    finally:
        thread.join()


@contextmanager
def importing_meanwhile(modules: Iterable[str]) -> Iterator[None]:
    """Imports as many as the block leaves time for. It must not fork: a child would inherit half an import."""
    ended = Event()

    def import_each() -> None:
        for module in modules:
            if not ended.is_set():
                import_module(module)

    with in_background(import_each):
        try:
            yield
        finally:
            ended.set()
