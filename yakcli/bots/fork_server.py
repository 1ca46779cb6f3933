"""A host that has done its imports, and forks a copy of itself whenever yak needs a new one.

It never loads a bot and is never sent a position, so a copy knows no more than a new Python. All
copies do share the seed of `hash`. forks.py is yak's side.

Its standard input is a socket. Each request on it is a `ForkRequest` with four descriptors: the
copy's three standard streams, and a socket for its process ID and, in the end, its exit status.
"""

import gc
import os
import socket
import sys
from contextlib import suppress

import msgspec

from yakcli.games import RULES_VARIABLE

assert sys.platform == "linux"  # For mypy.

EXITED = b"exited with "
_MAX_REQUEST_BYTES = 2**16


class ForkRequest(msgspec.Struct):
    """What makes a copy one bot's host. Paths are bytes, since not every one is valid UTF-8."""

    bot_file: bytes
    folder: bytes
    rules_file: bytes
    process_name: str


def serve_forks() -> str:
    """Serve until yak is done. This returns only in a copy, with the path of its bot's file."""
    gc.freeze()  # A collection in a copy would write to every page, and so duplicate them all.
    request, (*streams, reports) = _fork_for_each_request()
    # The first fork only waits for the second, which leaves the server free for other requests.
    if host := os.fork():
        _report_exit(host, streams, reports)
    return _become_host(request, streams, reports)


def _fork_for_each_request() -> tuple[ForkRequest, list[int]]:
    """Fork for each request, and return it in the child, with its descriptors."""
    with socket.socket(fileno=os.dup(0)) as requests:
        while True:
            message, descriptors, _, _ = socket.recv_fds(requests, _MAX_REQUEST_BYTES, 4)
            with suppress(ChildProcessError):
                while os.waitpid(-1, os.WNOHANG)[0]:  # Those whose copies have ended.
                    pass
            if not message:
                os._exit(0)
            if not os.fork():
                return msgspec.json.decode(message, type=ForkRequest), descriptors
            for descriptor in descriptors:
                os.close(descriptor)


def _report_exit(host: int, streams: list[int], reports: int) -> None:
    """Wait for a copy in yak's place, as only a parent can, and then exit."""
    try:
        for descriptor in 0, *streams:
            os.close(descriptor)
        status = os.waitstatus_to_exitcode(os.waitpid(host, 0)[1])
        os.write(reports, EXITED + b"%d" % status)
    finally:
        os._exit(0)


def _become_host(request: ForkRequest, streams: list[int], reports: int) -> str:
    os.setsid()
    os.chdir(request.folder)
    os.environ[RULES_VARIABLE] = os.fsdecode(request.rules_file)
    with open("/proc/self/comm", "w") as name:
        name.write(request.process_name)
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.write(reports, b"%d" % os.getpid())
    os.close(reports)
    return os.fsdecode(request.bot_file)
