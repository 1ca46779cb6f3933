"""Errors, their exit codes, and how system failures are reported."""

import errno
import os

# These errors are the ways in which a request fails, each with its exit code.


class YakError(Exception):
    """A refusal has a `message`, which says what is wrong, and a `hint`, which says what to do.

    A hint in small letters goes on with the message, as "did you mean roll?" does. One with a
    capital is a sentence of its own, and may name commands.
    """

    exit_code = 2
    _before_a_sentence = ". "

    def __init__(self, message: str, hint: str = "") -> None:
        self.message, self.hint = message, hint
        super().__init__(self.brief + f"{self._before_a_sentence}{hint}" * hint[:1].isupper())

    @property
    def brief(self) -> str:
        """Return the text without a sentence of advice, for where its commands would not apply."""
        goes_on = self.hint and not self.hint[0].isupper()
        return f"{self.message}; {self.hint}" if goes_on else self.message


class BadInput(YakError):
    """Dice, a name, a move or a rules file cannot be read."""


class IllegalMove(YakError):
    """A move can be read, but the rules forbid it now."""

    exit_code = 3


class BadFile(YakError):
    """A game or results file is missing, damaged, too new, unwritable or in the way."""

    exit_code = 4
    _before_a_sentence = ".\n"


class MachineFault(YakError):
    """The machine ran short of memory, threads, processes or open files, or lost a folder."""

    exit_code = 5


class YakWarning(UserWarning):
    """Input was accepted, but probably did not do what was meant."""


class Signalled(KeyboardInterrupt):
    """A signal such as SIGTERM has come, and ends the command the way that Ctrl-C does."""

    def __init__(self, number: int) -> None:
        self.exit_code = 128 + number


# This module tells a machine that has run short from a fault of yak's or of the user's.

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
