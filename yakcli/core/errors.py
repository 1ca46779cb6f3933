"""These errors are the ways in which a request fails, each with its exit code."""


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


class Signalled(KeyboardInterrupt):
    """A signal such as SIGTERM has come, and ends the command the way that Ctrl-C does."""

    def __init__(self, number: int) -> None:
        self.exit_code = 128 + number
