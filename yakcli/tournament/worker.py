"""A worker is a process of the local pool. This module starts it, runs its tasks and ends it."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from queue import SimpleQueue
from typing import Any

from yakcli.bots.children import SECONDS_TO_END, Patience, exit_status, how_it_ended, signals_held
from yakcli.core.errors import MachineFault, machine_fault

_FROM_TERMINAL = signal.SIGINT, signal.SIGHUP, signal.SIGQUIT  # These reach the whole group.


class Worker:
    """A worker does one task at a time. It shares no pipe or lock, so it can always be killed."""

    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        with theirs, signals_held(*_FROM_TERMINAL):  # It leaves these to its parent.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "yakcli.tournament.worker", str(theirs.fileno())],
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
            how = how_it_ended(exit_status(self._process, Patience(SECONDS_TO_END)) or 0)
            raise MachineFault(f"a worker process {how}, perhaps for want of memory") from None
        if error is None:
            return result
        raise machine_fault(error) or error

    def kill(self) -> None:
        self._process.kill()

    def end(self) -> None:
        """Wait, within a limit, for a killed worker and for the guards that end its bots."""
        with suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=SECONDS_TO_END)
        self.connection.close()


def _serve(connection: Connection) -> None:
    # A handler, unlike a mask or SIG_IGN, does not pass on to the bots that a worker starts.
    for number in _FROM_TERMINAL:
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTSTP, *_FROM_TERMINAL])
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
