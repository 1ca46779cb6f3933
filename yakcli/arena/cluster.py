"""A Dask cluster in place of the local pool, with the `cluster` extra."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from typing import Any

from yakcli.arena.pool import Pool
from yakcli.core.errors import BadInput, YakError
from yakcli.core.text import printable, quoted


class _ClusterPool(Pool):
    is_remote = True

    def __init__(self, client: Any, closing: ExitStack) -> None:
        super().__init__(client.get_executor(pure=False), sum(client.nthreads().values()))
        self._client, self._closing = client, closing

    def on_each_machine(self, work: Callable[[], None]) -> None:
        workers = self._client.nthreads()
        self._client.gather([self._client.submit(work, workers=[w], pure=False) for w in workers])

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
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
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
        except Exception as error:  # Dask passes on whatever went wrong, on any machine.
            cause = printable(f"{type(error).__name__}: {error}"[:300])
            raise YakError(f"the cluster failed ({cause})") from None
