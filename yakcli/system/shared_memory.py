"""Memory that a child process shares with its parent.

It is apart from posix.py and windows.py, whose imports would slow the start of a bot's host.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from mmap import mmap
from tempfile import mkstemp


@contextmanager
def offer_memory(size: int) -> Iterator[tuple[mmap, bytes]]:
    """Make shared memory, and yield it with the name that the block must send to one process."""
    if sys.platform == "win32":
        name = f"yak-{os.urandom(16).hex()}"
        yield mmap(-1, size, name), name.encode()
    else:
        descriptor, path = mkstemp(prefix="yak-")
        try:
            os.ftruncate(descriptor, size)
            yield mmap(descriptor, size), os.fsencode(path)
        except OSError:  # Most likely, the other process has been stopped.
            os.unlink(path)
            raise


def accept_memory(name: bytes, size: int) -> mmap:
    """Open the memory that another process has offered."""
    if sys.platform == "win32":
        return mmap(-1, size, name.decode())
    with open(name, "r+b") as file:
        os.unlink(name)
        return mmap(file.fileno(), size)
