"""Runs work on every core, in processes that can hang or crash without ending the run."""

import gc
import math
import mmap
import os
import pickle
import resource
import selectors
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Generic, NamedTuple, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_EXTRA_MEMORY = 3 << 30


def available_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    control = Path("/sys/fs/cgroup")
    for files in ([control / "cpu.max"], [control / "cpu/cpu.cfs_quota_us", control / "cpu/cpu.cfs_period_us"]):
        if all(file.exists() for file in files):
            quota, period = " ".join(file.read_text() for file in files).split()
            if quota.isdigit():
                cores = min(cores, math.ceil(int(quota) / int(period)))
    return max(cores, 1)


class Lost(NamedTuple):
    """In place of a result, for the item on which a worker died."""

    timed_out: bool


class _Worker(Generic[Item, Result]):
    """A forked child. It inherits `work` with all that it refers to, so only items and results are sent."""

    def __init__(self, work: Callable[[Sequence[Item]], Iterable[Result]], seconds: float) -> None:
        self.batch: Sequence[Item] = ()
        self._done = mmap.mmap(-1, 4)  # How many items of the batch are finished; outlives the child.
        (task_reader, task_writer), (result_reader, result_writer) = os.pipe(), os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                os.close(task_writer)
                os.close(result_reader)
                self._serve(work, seconds, os.fdopen(task_reader, "rb"), os.fdopen(result_writer, "wb"))
            except (EOFError, BrokenPipeError, KeyboardInterrupt):
                pass
            except BaseException:
                if os.environ.get("CODE_CONTEXT_DEBUG"):
                    sys.excepthook(*sys.exc_info())
            finally:
                os._exit(1)
        os.close(task_reader)
        os.close(result_writer)
        self.tasks, self.results = os.fdopen(task_writer, "wb"), os.fdopen(result_reader, "rb")

    def _serve(
        self, work: Callable[[Sequence[Item]], Iterable[Result]], seconds: float, tasks: BinaryIO, results: BinaryIO
    ) -> None:
        _limit_memory()
        # Collections would walk, and so copy, all that the parent holds. `work` knows when it has garbage.
        gc.disable()
        gc.freeze()
        sys.setrecursionlimit(5000)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.signal(signal.SIGPROF, signal.SIG_DFL)  # Kills even in native code; counts CPU time, not waiting.
        while True:
            finished = []
            self._done[:] = bytes(4)
            signal.setitimer(signal.ITIMER_PROF, seconds)
            for result in work(pickle.load(tasks)):
                finished.append(result)
                self._done[:] = len(finished).to_bytes(4)
                signal.setitimer(signal.ITIMER_PROF, seconds)
            pickle.dump(finished, results)
            results.flush()

    def give(self, batch: Sequence[Item]) -> None:
        self.batch = batch
        pickle.dump(batch, self.tasks)
        self.tasks.flush()

    def position(self) -> int:
        return min(int.from_bytes(self._done[:]), len(self.batch) - 1)

    def stop(self) -> bool:
        """True if it had run out of time."""
        os.kill(self.pid, signal.SIGKILL)
        self.tasks.close()
        self.results.close()
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1]) == -signal.SIGPROF


def _limit_memory() -> None:
    usage = Path("/proc/self/statm")
    if usage.exists():
        limit = int(usage.read_text().split()[0]) * mmap.PAGESIZE + _EXTRA_MEMORY
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft != resource.RLIM_INFINITY:
            limit = min(limit, soft)
        resource.setrlimit(resource.RLIMIT_AS, (limit, hard))


def run_batches(
    work: Callable[[Sequence[Item]], Iterable[Result]],
    batches: Iterable[Sequence[Item]],
    workers: int,
    seconds: float,
    meanwhile: Callable[[], object] = lambda: None,
) -> Iterator[list[tuple[Item, Result | Lost]]]:
    """`work` yields one result for each item of a batch, and has `seconds` for each. Batches end in any order.

    `meanwhile` runs here, once the workers have started.
    """
    waiting = deque(batches)
    idle: list[_Worker[Item, Result]] = []
    with selectors.DefaultSelector() as busy:
        try:
            _hand_out(waiting, idle, busy, workers, lambda: _Worker(work, seconds))
            meanwhile()
            while waiting or busy.get_map():
                _hand_out(waiting, idle, busy, workers, lambda: _Worker(work, seconds))
                for key, _ in busy.select():
                    worker: _Worker[Item, Result] = busy.unregister(key.fileobj).data
                    batch = worker.batch
                    try:
                        results = pickle.load(worker.results)
                    except (EOFError, pickle.UnpicklingError):
                        culprit = worker.position()
                        waiting.extend(filter(None, (batch[:culprit], batch[culprit + 1 :])))
                        yield [(batch[culprit], Lost(worker.stop()))]
                    else:
                        idle.append(worker)
                        _hand_out(waiting, idle, busy, workers, lambda: _Worker(work, seconds))
                        yield list(zip(batch, results, strict=True))
        finally:
            for worker in (*idle, *(key.data for key in busy.get_map().values())):
                worker.stop()


def spread(
    work: Callable[[Sequence[Item]], Iterable[Result]], items: Sequence[Item], workers: int
) -> dict[Item, Result]:
    """For work that needs no time limit. What a worker dies on is done here again, so that the error shows."""
    size = math.ceil(len(items) / (4 * workers))
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    done = {}
    for results in run_batches(work, batches, workers, seconds=0):
        for item, result in results:
            done[item] = next(iter(work([item]))) if isinstance(result, Lost) else result
    return done


@contextmanager
def in_a_worker(work: Callable[[], Result]) -> Iterator[Callable[[], Result | None]]:
    """Gives a function that waits for the result, which is None if the worker died."""
    worker: _Worker[None, Result] = _Worker(lambda _: [work()], seconds=0)

    def result() -> Result | None:
        try:
            results: list[Result] = pickle.load(worker.results)
        except (EOFError, pickle.UnpicklingError):
            return None
        return results[0]

    try:
        worker.give([None])
        worker.tasks.close()  # So it ends by itself, and nobody waits while its memory is freed.
        yield result
    finally:
        worker.stop()


def _hand_out(
    waiting: deque[Sequence[Item]],
    idle: list[_Worker[Item, Result]],
    busy: selectors.BaseSelector,
    workers: int,
    start: Callable[[], _Worker[Item, Result]],
) -> None:
    while waiting and len(busy.get_map()) < workers:
        worker = idle.pop() if idle else start()
        busy.register(worker.results, selectors.EVENT_READ, worker)
        worker.give(waiting.popleft())
