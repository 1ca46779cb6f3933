"""Starting a FILE.py's host as a copy of a fork server, which is far quicker than a new Python.

A run starts a host for every chunk and seat, and in short matches that would be most of its work.
This is for Linux alone: Windows cannot fork, and macOS's own libraries do not survive it.
"""

import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import IO, cast

import msgspec

from yakcli.bots import fork_server
from yakcli.bots.entrants import Entrant
from yakcli.system import posix
from yakcli.system.children import SECONDS_TO_END, Child, Deadline, exit_status

assert sys.platform == "linux"  # For mypy.

_SECONDS_TO_FORK = 10
_SECONDS_TO_STOP = 0.5
_REPORT_BYTES = 64

_servers: dict[tuple[str, ...], "_Server"] = {}  # By run and command.
_servers_lock = threading.Lock()  # A cluster's worker plays in several threads.


class _ForkedHost(Child):
    """A copy of a fork server. It is not yak's own child, so its exit status comes by a socket."""

    returncode: int | None = None

    def __init__(self, requests: socket.socket, request: fork_server.ForkRequest) -> None:
        with ExitStack() as ours:
            with ExitStack() as theirs:
                its_input, self.stdin = _pipe(theirs, ours)
                self.stdout, its_output = _pipe(ours, theirs)
                self.stderr, its_errors = _pipe(ours, theirs)
                self._reports, its_reports = _socket_pair(ours, theirs)
                ends = its_input, its_output, its_errors, its_reports
                socket.send_fds(
                    requests, [msgspec.json.encode(request)], [e.fileno() for e in ends]
                )
            if not (report := self._reports.recv(_REPORT_BYTES)).isdigit():
                raise ChildProcessError
            self.pid = int(report)
            ours.pop_all()

    def wait(self, timeout: float) -> None:
        if self.returncode is None:
            self._reports.settimeout(timeout)
            with suppress(TimeoutError, BlockingIOError):
                status = self._reports.recv(_REPORT_BYTES).removeprefix(fork_server.EXITED)
                # There is none if its parent was killed.
                self.returncode = int(status) if status else -signal.SIGKILL
                self._reports.close()


class _Server:
    def __init__(self, command: Sequence[str]) -> None:
        with ExitStack() as ours, ExitStack() as theirs, posix.signals_blocked():
            self.requests, its_requests = _socket_pair(ours, theirs)
            self._process = subprocess.Popen(
                command,
                stdin=its_requests.fileno(),
                # Python remembers whether a stream can seek, and those of a copy are pipes.
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd="/",
                env=os.environ,  # Without what `os.putenv` has set.
                start_new_session=True,
            )
            ours.pop_all()

    def stop(self) -> None:
        self.requests.close()
        if exit_status(self._process, Deadline(_SECONDS_TO_STOP)) is None:
            self._process.kill()
            exit_status(self._process, Deadline(SECONDS_TO_END))
        cast(IO[bytes], self._process.stdout).close()


def fork_host(
    run: str, command: Sequence[str], entrant: Entrant, folder: str | None, rules_file: str
) -> Child | None:
    """Start a copy of the host that `command` runs, or return None if it needs a new Python.

    That is also the answer to any failure, since starting one either works or shows the cause.
    """
    search_path = os.environ.get("PYTHONPATH", "/").split(os.pathsep)
    if entrant.environment or not all(map(os.path.isabs, search_path)):
        return None  # Its own variables, or its folder, may change how Python starts.
    key = run, *command
    with _servers_lock:
        try:
            if key not in _servers:
                _servers[key] = _Server(command)
            request = fork_server.ForkRequest(
                bot_file=os.fsencode(entrant.command[0]),
                folder=os.fsencode(os.path.abspath(folder or "")),
                rules_file=os.fsencode(rules_file),
                process_name=posix.process_name(rules_file),
            )
            return _ForkedHost(_servers[key].requests, request)
        except OSError:
            if server := _servers.pop(key, None):
                server.stop()
            return None


def stop_servers(run: str) -> None:
    """End a run's servers in this process. They also end with the process, however that ends."""
    with _servers_lock:
        for key in [key for key in _servers if key[0] == run]:
            _servers.pop(key).stop()


def _pipe(readers: ExitStack, writers: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    reader, writer = os.pipe()
    return (
        readers.enter_context(open(reader, "rb", buffering=0)),
        writers.enter_context(open(writer, "wb", buffering=0)),
    )


def _socket_pair(ours: ExitStack, theirs: ExitStack) -> tuple[socket.socket, socket.socket]:
    our_end, their_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
    our_end.settimeout(_SECONDS_TO_FORK)
    their_end.setblocking(True)  # Whatever `socket.setdefaulttimeout` says.
    return ours.enter_context(our_end), theirs.enter_context(their_end)
