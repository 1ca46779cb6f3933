"""The ways in which a request fails, each with its exit code."""


class YakError(Exception):
    """Any refusal. The message says what is wrong and what to do."""

    exit_code = 2

    @property
    def cause(self) -> str:
        """What is wrong, without the advice, for where that would not apply."""
        return str(self).partition(". ")[0]


class BadInput(YakError):
    """Dice, a name, a move or a rules file that cannot be read."""


class IllegalMove(YakError):
    """A move that can be read, but that the rules forbid now."""

    exit_code = 3


class BadFile(YakError):
    """A game or results file that is missing, damaged, too new, unwritable or in the way."""

    exit_code = 4


class MachineFault(YakError):
    """The machine ran short of memory, threads, processes or open files, or lost a folder."""

    exit_code = 5


class Signalled(KeyboardInterrupt):
    """A signal such as SIGTERM, which ends a command the way that Ctrl-C does."""

    def __init__(self, number: int) -> None:
        self.exit_code = 128 + number
