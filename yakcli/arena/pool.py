"""Chunks of work, done here, in a pool of processes or on a Dask cluster, and given in order."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from functools import lru_cache
from typing import TypeVar

import msgspec

from yakcli.core.errors import BadInput, YakError
from yakcli.core.protocol import Ruleset
from yakcli.games.checking import build_ruleset

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")
MOST_JOBS = 256
_FROM_TERMINAL = signal.SIGINT, signal.SIGHUP, signal.SIGQUIT  # These reach the whole group.


@lru_cache(maxsize=2)
def ruleset_from(rules: bytes) -> Ruleset:
    """Chunks carry their rules as JSON. A worker builds them, and so their tables, once."""
    return build_ruleset(msgspec.json.decode(rules))


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_JOBS)


class Pool:
    is_remote = False

    def __init__(self, executor: Executor | None, jobs: int) -> None:
        self._executor, self._jobs = executor, jobs

    def on_each_machine(self, work: Callable[[], None]) -> None:
        work()

    def when_closing(self, work: Callable[[], None]) -> None:
        """Have the workers do this at the end, if they outlive the pool. Local ones do not."""

    def map(self, work: Callable[[Chunk], Result], chunks: Iterable[Chunk]) -> Iterator[Result]:
        """Results in the order of the chunks, with few enough under way to bound memory."""
        if self._executor is None:
            yield from map(work, chunks)
            return
        pending: deque[Future[Result]] = deque()
        for chunk in chunks:
            with _interrupts_held():
                pending.append(self._executor.submit(work, chunk))
            if len(pending) > 2 * self._jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process that starts now inherits this, and so leaves these signals to its parent."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _FROM_TERMINAL)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    import multiprocessing

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    # A handler, unlike a mask or SIG_IGN, does not pass on to the bots that a worker starts.
    for number in _FROM_TERMINAL:
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _FROM_TERMINAL)
    threading.Thread(target=follow_parent, daemon=True).start()


@contextmanager
def local_pool(jobs: int) -> Iterator[Pool]:
    if not 1 <= jobs <= MOST_JOBS:
        raise BadInput(f"--jobs must be from 1 to {MOST_JOBS}")
    if jobs == 1:
        yield Pool(None, 1)
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    with _interrupts_held():  # It starts a process that tracks its semaphores.
        executor = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield Pool(executor, jobs)
    except BrokenExecutor:
        raise YakError("a worker process was killed, perhaps for want of memory") from None
    finally:
        # The executor has no public way, before Python 3.14, to stop work that is under way.
        for worker in list(executor._processes.values()):
            worker.kill()
        executor.shutdown(cancel_futures=True)
