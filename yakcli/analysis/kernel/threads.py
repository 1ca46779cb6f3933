"""Blocks of work are shared among threads here, so progress and Ctrl-C stay in Python."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import lru_cache
from typing import TypeVar

from yakcli.analysis import jobs

Block = TypeVar("Block")
Result = TypeVar("Result")


def slices(count: int, most: int) -> list[slice]:
    """Cut a range into near-equal parts of at most `most`, whatever the number of threads is."""
    parts = -(-count // most)
    return [slice(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


def in_threads(work: Callable[[Block], Result], blocks: Iterable[Block]) -> Iterator[Result]:
    """Yield each block's result in order. A block should take well under a second."""
    blocks, threads = list(blocks), jobs.count()
    if threads == 1 or len(blocks) == 1:
        yield from map(work, blocks)
        return
    pending: deque[Future[Result]] = deque()
    try:
        for block in blocks:
            pending.append(_executor(threads).submit(jobs.in_one_thread, work, block))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        wait([future for future in pending if not future.cancel()])


def run_all(work: Callable[[Block], object], blocks: Iterable[Block]) -> None:
    deque(in_threads(work, blocks), maxlen=0)


@lru_cache(maxsize=1)
def _executor(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads)
