"""The number of jobs is how many threads or processes long work may use."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from yakcli.core.errors import BadInput

Part = TypeVar("Part")
Result = TypeVar("Result")
MOST_JOBS = 256
_chosen: ContextVar[int | None] = ContextVar("jobs", default=None)


def count() -> int:
    """Return the number that is in force, which is by default one for each core."""
    if chosen := _chosen.get():
        return chosen
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_JOBS)


@contextmanager
def limited_to(jobs: int | None) -> Iterator[int]:
    if jobs is not None and not 1 <= jobs <= MOST_JOBS:
        raise BadInput(f"--jobs must be from 1 to {MOST_JOBS}")
    before = _chosen.set(jobs)
    try:
        yield count()
    finally:
        _chosen.reset(before)


def in_one_thread(work: Callable[[Part], Result], part: Part) -> Result:
    """Do a part of some work that is already shared among the cores, and share it no further."""
    with limited_to(1):
        return work(part)
