"""Timeouts, exit statuses and temporary files of child processes: bots and workers."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Protocol

from yakcli.system.platforms import when_not_in_use

SECONDS_TO_END = 5  # How long to wait for a killed process.
PIPE_BYTES = 2**16  # The most that is read at once.
_POLL_SECONDS = 0.05  # A suspension of any length counts as one poll at most.

temporary_prefix = "yak-"  # A worker is given its own, so that its parent can find its files.


class Child(Protocol):
    """As much of `subprocess.Popen` as yak uses."""

    pid: int
    returncode: int | None
    stdin: IO[bytes] | None
    stdout: IO[bytes] | None
    stderr: IO[bytes] | None

    def wait(self, timeout: float) -> object: ...


class Deadline:
    """A timeout that excludes time spent suspended (Ctrl-Z). Several waits may share it."""

    # It uses perf_counter, since on Windows monotonic ticks only every 16 ms before Python 3.13.

    def __init__(self, seconds: float) -> None:
        self.seconds, self.used = seconds, 0.0

    def wait(self, happens_within: Callable[[float], object]) -> bool:
        """Poll until `happens_within(seconds)` is true, and return whether that was in time.

        It is called at least once, even if no time is left.
        """
        while True:
            # Every answer of a bot passes through here, and `min` is slower than a comparison.
            left, started = self.seconds - self.used, time.perf_counter()
            step = _POLL_SECONDS if left > _POLL_SECONDS else max(0, left)
            happened = happens_within(step)
            taken = time.perf_counter() - started
            self.used += taken if taken < _POLL_SECONDS else _POLL_SECONDS
            if happened or not step:
                return bool(happened)


def exit_status(process: Child, deadline: Deadline) -> int | None:
    """Wait for a process, and return its exit status, or None if it is still running."""

    def exits_within(seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        return process.returncode is not None

    return process.returncode if deadline.wait(exits_within) else None


def describe_exit(status: int) -> str:
    if status >= 0xC0000000:  # Windows's codes for crashes are documented in hexadecimal.
        return f"crashed with code 0x{status:X}"
    return f"was killed by signal {-status}" if status < 0 else f"exited with {status}"


def describe_end(process: Child) -> str:
    """Wait for a process that has closed its pipes, and say how it ended."""
    return describe_exit(exit_status(process, Deadline(SECONDS_TO_END)) or 0)


def make_temporary_file(suffix: str) -> tuple[int, str]:
    """Return the descriptor and the path of a new file."""
    return tempfile.mkstemp(prefix=temporary_prefix, suffix=suffix)


def remove_temporary_files(prefix: str) -> None:
    """Remove the temporary files with this prefix, which a killed worker has left."""
    with suppress(OSError):
        for path in Path(tempfile.gettempdir()).glob(f"{prefix}*"):
            remove_file(str(path))


def remove_file(path: str) -> None:
    with suppress(OSError):
        when_not_in_use(lambda: os.unlink(path))  # A dying child may still have it open.
