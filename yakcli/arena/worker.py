"""A worker process of the local pool: how it is started and ended, and what it does meanwhile."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, Pipe
from queue import SimpleQueue
from typing import Any

from yakcli.bots.launch import how_it_ended
from yakcli.bots.machine import shortage_in
from yakcli.core.errors import MachineFault, YakError

_FROM_TERMINAL = signal.SIGINT, signal.SIGHUP, signal.SIGQUIT  # These reach the whole group.
_SECONDS_TO_END = 5


class Worker:
    """A worker does one task at a time. It shares no pipe or lock, so it can always be killed."""

    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        with theirs, _interrupts_held():
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "yakcli.arena.worker", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,  # Nothing is written, but its bots' guards hold it open.
                stderr=subprocess.DEVNULL,  # Its errors come back through the connection.
                pass_fds=[theirs.fileno()],
            )

    def give(self, work: Callable[[Any], object], chunk: object) -> None:
        with suppress(ConnectionError):  # Then `result` says what became of it.
            self.connection.send((work, chunk))

    def result(self) -> Any:
        """Return what the task returned, or raise what it raised."""
        try:
            result, error = self.connection.recv()
        except (EOFError, OSError):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_SECONDS_TO_END)
            how = how_it_ended(self._process.returncode or 0)
            raise MachineFault(f"a worker process {how}, perhaps for want of memory") from None
        if error is None:
            return result
        if not isinstance(error, YakError) and (why := shortage_in(repr(error))):
            raise MachineFault(f"a worker process could not go on: {why}")
        raise error

    def kill(self) -> None:
        self._process.kill()

    def end(self) -> None:
        """Wait, within a limit, for a killed worker and for the guards that end its bots."""
        with suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=_SECONDS_TO_END)
        self.connection.close()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process that starts now inherits this, and so leaves these signals to its parent."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _FROM_TERMINAL)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(connection: Connection) -> None:
    # A handler, unlike a mask or SIG_IGN, does not pass on to the bots that a worker starts.
    for number in _FROM_TERMINAL:
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _FROM_TERMINAL)
    tasks: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        # The connection closes however the parent ends, and the worker follows even in mid-task.
        try:
            while True:
                tasks.put(connection.recv_bytes())
        finally:
            os._exit(1)

    try:
        threading.Thread(target=listen, daemon=True).start()
        while True:
            work, chunk = pickle.loads(tasks.get())
            connection.send((work(chunk), None))
    except Exception as error:
        error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        connection.send((None, error))


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
