"""This module finds the signs that the machine has failed a bot, so that the bot is not blamed."""

import errno
import os
import re
import resource
import tempfile
from collections.abc import Callable, Container
from contextlib import suppress

import psutil

from yakcli.core.errors import MachineFault
from yakcli.core.machine import NO_MAPPING_WORDS, NO_THREAD_WORDS, SHORTAGE_ERRNOS
from yakcli.core.text import pastable, printable

SHORTAGES = SHORTAGE_ERRNOS | {errno.EAGAIN}  # A fork that fails gives EAGAIN.
_FEW_FILES = 256  # No system allows a process fewer by default.
_LITTLE_MEMORY = 2**28
_LITTLE_DISK = 2**26
_FEW_INODES = 64

# A bot's own bug can give these too, as when it reads an empty pipe without blocking.
_TRY_AGAIN = "resource temporarily unavailable"
_NO_SPACE = "no space left on device"
# A call that starts a process, but not a file or folder in a traceback that is named like one.
_FORK = re.compile(r"(?<![\w/])(v?fork|_?fork_exec|(posix_)?spawnp?)\b(?!\.\w)", re.IGNORECASE)

_never_here: set[str | None] = set()


def do_without_if_absent(folder: str) -> None:
    """Let a cluster's worker that lacks the bots' folder as it joins a run use its own."""
    if os.path.isdir(folder):
        _never_here.discard(folder)
    else:
        _never_here.add(folder)


def folder_here(folder: str | None) -> str | None:
    """Return where this process runs bots that belong in `folder`. None is its working folder."""
    return None if folder in _never_here else folder


def working_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        raise MachineFault("the working folder has been deleted", "Change to another") from None


def folder_identity(folder: str | None) -> tuple[int, int]:
    """Return what tells the bots' folder from a new one of the same name."""
    folder = folder or working_folder()
    try:
        found = os.stat(folder)
    except OSError as error:
        why = f"cannot use the bots' folder {pastable(folder)}: {error.strerror}"
        raise MachineFault(why) from None
    return found.st_dev, found.st_ino


def kills_for_memory() -> int:
    """Count the processes that Linux has killed for want of memory. Elsewhere it is 0."""
    with suppress(FileNotFoundError, PermissionError), open("/proc/vmstat") as counts:
        if found := re.search(r"oom_kill (\d+)", counts.read()):
            return int(found[1])
    return 0


def _is_limited(kind: int, below: float = float("inf")) -> bool:
    limit = resource.getrlimit(kind)[0]
    return limit != resource.RLIM_INFINITY and limit < below


def _memory_is_short() -> bool:
    is_limited = _is_limited(resource.RLIMIT_AS) or _is_limited(resource.RLIMIT_DATA)
    return is_limited or psutil.virtual_memory().available < _LITTLE_MEMORY


def _disk_is_nearly_full(folder: str | None) -> bool:
    """Tell whether the temporary folder or the bots' folder is short of bytes or of inodes."""
    for path in tempfile.gettempdir(), folder or os.curdir:
        with suppress(OSError):
            disk = os.statvfs(path)
            # A file system that keeps no count of blocks or of inodes reports a total of 0.
            if disk.f_blocks and disk.f_bavail * disk.f_frsize < _LITTLE_DISK:
                return True
            if disk.f_files and disk.f_favail < _FEW_INODES:
                return True
    return False


# What is lacking, how programs say so, and whether the machine is the cause. A bot that leaks
# files or asks for absurd memory on a sound machine has only itself to blame.
_COMPLAINTS: list[tuple[str, str, Callable[[], bool]]] = [
    (
        "memory",
        "MemoryError|allocate memory|out of memory|memory allocation|memory exhausted"
        f"|{NO_MAPPING_WORDS}|bad_alloc",
        _memory_is_short,
    ),
    ("processes", "cannot fork", lambda: True),
    ("processes", _TRY_AGAIN, lambda: True),
    ("threads, or of memory for them", f"{NO_THREAD_WORDS}|pthread_create", lambda: True),
    ("open files", "too many open files in system", lambda: True),
    ("open files", "too many open files", lambda: _is_limited(resource.RLIMIT_NOFILE, _FEW_FILES)),
    ("disk space", _NO_SPACE, lambda: True),
    ("disk space", "disk quota exceeded", lambda: True),
]


def shortage_in(text: str, ignored: Container[str] = ()) -> str | None:
    """Say what the machine lacks, if an error's text shows it in words that are not ignored."""
    for line in reversed(text.splitlines()):
        for lacking, words, is_real in _COMPLAINTS:
            if words not in ignored and re.search(words, line, re.IGNORECASE) and is_real():
                return f"the machine ran short of {lacking} ({printable(line.strip()[:200])})"
    return None


def shortage_in_stderr(stderr: str, folder: str | None) -> str | None:
    """Say what the machine lacks, if a failed bot's last output shows it and a sign agrees."""
    signs = {_TRY_AGAIN: bool(_FORK.search(stderr)), _NO_SPACE: _disk_is_nearly_full(folder)}
    return shortage_in(stderr, ignored=[words for words, is_seen in signs.items() if not is_seen])
