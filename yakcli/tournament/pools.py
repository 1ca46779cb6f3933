"""A pool does chunks of work here, in processes or on a cluster, and gives results in order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from yakcli.analysis.jobs import in_one_thread
from yakcli.core.errors import MachineFault

if TYPE_CHECKING:  # Work in this process alone does not pay for importing multiprocessing.
    from yakcli.tournament.worker import Worker

AnyChunk = TypeVar("AnyChunk")
Result = TypeVar("Result")
CHUNKS_A_JOB = 2  # How many may be under way or waiting for their turn, which bounds memory.


class Pool:
    """The plainest pool does all of its work in this process."""

    is_remote = False

    def on_each_machine(self, work: Callable[[], None]) -> None:
        work()

    def when_closing(self, work: Callable[[], None]) -> None:
        """Have the workers do this at the end, if they outlive the pool. Local ones do not."""

    def map(
        self, work: Callable[[AnyChunk], Result], chunks: Iterable[AnyChunk]
    ) -> Iterator[Result]:
        """Yield the results in the order of the chunks."""
        return map(work, chunks)


class _ProcessPool(Pool):
    """This pool starts worker processes as it needs them."""

    def __init__(self, processes: int) -> None:
        self._jobs = processes
        self._workers: list[Worker] = []
        self._busy: dict[Worker, int] = {}  # Each with the number of its chunk.

    def map(
        self, work: Callable[[AnyChunk], Result], chunks: Iterable[AnyChunk]
    ) -> Iterator[Result]:
        if self._busy:  # An earlier map was left unfinished.
            self.close()
        numbered, due = enumerate(chunks), 0
        done: dict[int, Result] = {}
        while True:
            room = CHUNKS_A_JOB * self._jobs + 1 - len(done) - len(self._busy)
            for number, chunk in islice(numbered, min(room, self._jobs - len(self._busy))):
                worker = self._idle_worker()
                self._busy[worker] = number
                worker.give(partial(in_one_thread, work), chunk)
            if due in done:
                yield done.pop(due)
                due += 1
            elif not self._busy:
                return
            for worker in self._finished(block=due not in done):
                result = worker.result()
                done[self._busy.pop(worker)] = result

    def _finished(self, block: bool) -> list[Worker]:
        from multiprocessing.connection import wait

        connections = [worker.connection for worker in self._busy]
        ready = wait(connections, None if block and connections else 0)
        return [worker for worker in self._busy if worker.connection in ready]

    def _idle_worker(self) -> Worker:
        from yakcli.tournament.worker import Worker

        if len(self._busy) == len(self._workers):
            try:
                self._workers.append(Worker())
            except OSError as error:
                raise MachineFault(
                    f"cannot start a worker process: {error.strerror}", "Try fewer --jobs"
                ) from None
        return next(worker for worker in self._workers if worker not in self._busy)

    def close(self) -> None:
        workers, self._workers, self._busy = self._workers, [], {}
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.end()


@contextmanager
def local_pool(processes: int) -> Iterator[Pool]:
    if processes == 1:
        yield Pool()
    else:
        with closing(_ProcessPool(processes)) as pool:
            yield pool
