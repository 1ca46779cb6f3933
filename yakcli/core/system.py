"""What differs between operating systems: file locks, and a process's cores and memory.

Every move imports this, so it imports nothing slow.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import BinaryIO

# Linux limits a container, or a job on a cluster, through control groups. They are read here since
# psutil ignores them, and loky, which is slow to import, knows nothing of memory.
_OWN_GROUPS = "/proc/self/cgroup"
_GROUPS_FOLDER = "/sys/fs/cgroup"


def lock_file(file: BinaryIO, *, wait: bool) -> None:
    """Lock a file until it is closed. Without `wait`, raise BlockingIOError if it is locked."""
    fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)


def usable_cores() -> int:
    """Count the cores that this process can keep busy. A part of a core counts as one."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *_core_limits()])


def usable_memory() -> int:
    """Return the bytes of memory that the machine has, or its container's limit if that is less."""
    import psutil

    limits = [
        *_read_limits("memory", "memory.max"),
        *_read_limits("memory", "memory.limit_in_bytes"),
    ]
    return min([psutil.virtual_memory().total, *(size for (size,) in limits)])


@cache
def _core_limits() -> list[int]:
    limits = [
        *_read_limits("cpu", "cpu.max"),
        *_read_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"),
    ]
    return [-(-quota // period) for quota, period in limits]


def _read_limits(controller: str, *names: str) -> Iterator[list[int]]:
    """Yield the numbers in these files, for each of the process's groups that sets a limit."""
    for folder in _group_folders(controller):
        words = [word for name in names for word in _read(f"{folder}/{name}").split()]
        if words and all(word.isdecimal() for word in words):  # "max" and "-1" mean no limit.
            yield [int(word) for word in words]


def _group_folders(controller: str) -> Iterator[str]:
    """Yield the folders of the process's groups and of those above, whose limits hold too.

    A container may see only the top folder, which is then its own group's.
    """
    for line in _read(_OWN_GROUPS).splitlines():
        _, controllers, path = line.split(":", 2)
        # Version 1 has a tree for each controller. Version 2 has one tree, and names none.
        if not controllers or controller in controllers.split(","):
            parts = path.rstrip("/").split("/")
            for depth in range(1, len(parts) + 1):
                yield f"{_GROUPS_FOLDER}/{controllers}{'/'.join(parts[:depth])}"


def _read(path: str) -> str:
    """Return a file's text, which is empty if this system has no such file."""
    with suppress(OSError), open(path, "rb") as file:
        return os.fsdecode(file.read())
    return ""
