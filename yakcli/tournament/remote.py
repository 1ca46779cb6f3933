"""A remote task checks and prepares the cluster's worker on which it lands."""

import pickle
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from yakcli.core.errors import BadInput
from yakcli.tournament.source_digest import BUILD

_preparing = threading.Lock()
_prepared: Counter[str] = Counter()  # For each run, how many preparations this worker has made.


def other_build(machine: str, theirs: str, ours: str) -> BadInput:
    return BadInput(
        f"{machine} has {theirs}, but this yak is {ours}",
        "Install the same yakcli there, and restart it",
    )


def sealed(
    run: str, preparations: Sequence[Callable[[], None]], work: Callable[[], object]
) -> bytes:
    """Return bytes that do the work when they are unpickled, and unpickle to its result.

    Dask can wait for ever on a task that it cannot unpickle. With `pickle.loads` as the task, a
    worker that lacks yakcli fails in the ordinary way.
    """
    task = pickle.dumps((run, preparations, work))

    class Call:
        def __reduce__(self) -> tuple[Any, ...]:
            return _perform, (BUILD, task)

    return pickle.dumps(Call())


def _perform(build: str, task: bytes) -> object:
    if build != BUILD:
        raise other_build("a worker", f"yakcli {BUILD}", build)
    run, preparations, work = pickle.loads(task)
    with _preparing:
        for prepare in preparations[_prepared[run] :]:
            prepare()
            _prepared[run] += 1
    return work()
