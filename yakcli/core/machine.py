"""This module tells a machine that has run short from a fault of yak's or of the user's."""

import errno
import os

from yakcli.core.errors import MachineFault

_OUT_OF_MEMORY = "the machine is out of memory", "Close other programs, or raise ulimit -v"
_SHORTAGES = {
    errno.ENOMEM: _OUT_OF_MEMORY,
    errno.EMFILE: ("no more files can be opened", "Raise ulimit -n"),
    errno.ENFILE: ("the machine has too many open files", "Close other programs"),
}
SHORTAGE_ERRNOS = frozenset(_SHORTAGES)
_NO_THREAD = "no more threads can be started", "Close other programs, or raise ulimit -u or -v"
# Python has no types for these, only its own words or the system's.
_WORDS = {
    "can't start new thread": _NO_THREAD,
    "failed to map segment": _OUT_OF_MEMORY,
    "cannot map zero-fill pages": _OUT_OF_MEMORY,
    **{os.strerror(number): _SHORTAGES[number] for number in (errno.ENOMEM, errno.EMFILE)},
}


# NumPy's linear algebra library starts a thread for each core, and ends the process if it cannot.
# yak has no work for them. The odd spelling of 1 tells this setting from a user's own.
_ONE_THREAD = "OPENBLAS_NUM_THREADS", "01"


def spare_threads() -> None:
    os.environ.setdefault(*_ONE_THREAD)


def users_environment() -> dict[str, str]:
    """Return the environment without what `spare_threads` added, for the user's own programs."""
    return dict(item for item in os.environ.items() if item != _ONE_THREAD)


def machine_fault(error: BaseException | None) -> MachineFault | None:
    """Return the shortage or the lost working folder behind an error, if there is one."""
    while error is not None:
        if message := _cause_of(error):
            return MachineFault(*message)
        error = error.__cause__ or error.__context__
    return None


def _cause_of(error: BaseException) -> tuple[str, str] | None:
    if isinstance(error, MemoryError):
        return _OUT_OF_MEMORY
    if isinstance(error, FileNotFoundError) and _is_working_folder_gone(error):
        return "the working folder no longer exists", "Change to another with cd"
    if isinstance(error, OSError) and error.errno:
        return _SHORTAGES.get(error.errno)
    if isinstance(error, RuntimeError | ImportError | OSError):
        return next((message for words, message in _WORDS.items() if words in str(error)), None)
    return None


def _is_working_folder_gone(error: FileNotFoundError) -> bool:
    if isinstance(error.filename, str) and os.path.isabs(error.filename):
        return False
    try:
        os.getcwd()
    except FileNotFoundError:
        return True
    return False
