"""A Dask cluster in place of the local pool, with the `cluster` extra."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib import import_module
from typing import Any

from yakcli.arena.pool import CHUNKS_A_JOB, Chunk, Pool, Result
from yakcli.core.errors import BadInput, YakError
from yakcli.core.text import printable, quoted


class _ClusterPool(Pool):
    is_remote = True

    def __init__(self, client: Any, closing: ExitStack) -> None:
        self._client, self._closing = client, closing
        self._jobs = sum(client.nthreads().values())

    def map(self, work: Callable[[Chunk], Result], chunks: Iterable[Chunk]) -> Iterator[Result]:
        pending: deque[Any] = deque()
        for chunk in chunks:
            pending.append(self._client.submit(work, chunk, pure=False))
            if len(pending) > CHUNKS_A_JOB * self._jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def on_each_machine(self, work: Callable[[], None]) -> None:
        # Another worker may step in, or the death of one would leave its task waiting for ever.
        submit = partial(self._client.submit, work, pure=False, allow_other_workers=True)
        self._client.gather([submit(workers=[worker]) for worker in self._client.nthreads()])

    def when_closing(self, work: Callable[[], None]) -> None:
        def tell_workers() -> None:
            with suppress(Exception):  # The cluster may be what failed.
                self._client.run(work, on_error="ignore", callback_timeout=5)

        self._closing.callback(tell_workers)


@contextmanager
def cluster_pool(address: str, warn: Callable[[str], None]) -> Iterator[Pool]:
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise BadInput(
            "--scheduler needs Dask. In the clone, run: pip install '.[cluster]'"
        ) from None
    logging.disable()  # Dask logs tracebacks for faults that are reported below.
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise BadInput(
            f"cannot reach a Dask scheduler at {quoted(address)}: {printable(str(error))}"
        ) from None
    with client, ExitStack() as closing:
        try:
            if not client.nthreads():
                warn("the cluster has no workers yet; waiting for one")
                client.wait_for_workers(1)
            yield _ClusterPool(client, closing)
        except YakError:
            raise
        except CancelledError:
            raise YakError(f"the scheduler at {quoted(address)} was lost") from None
        except Exception as error:  # Dask passes on whatever went wrong, on any machine.
            cause = printable(f"{type(error).__name__}: {error}"[:300])
            raise YakError(f"the cluster failed ({cause})") from None
