"""Broken bots: those that cannot start, each with its reason."""

import os
import shlex
from collections.abc import Mapping, Sequence

from msgspec import Struct

from yakcli.bots.entrants import Entrant
from yakcli.bots.launch import folder_here
from yakcli.bots.process import BotConditions, check_start
from yakcli.core.errors import BadInput
from yakcli.core.text import shell_quoted

_LOG_NOTE = ". Its standard error is in "


class StartFailure(Struct, frozen=True):
    """Why a bot cannot start."""

    error: str
    stderr_log: str | None = None  # A temporary file, on the machine that tried to start it.


class BrokenBots(BadInput):
    """The refusal of bots that cannot start. `failures` has each one's, by name."""

    failures: Mapping[str, StartFailure]

    def lines(self) -> dict[str, str]:
        """Return each bot's line of the message."""
        return dict(zip(self.failures, self.message.splitlines(), strict=True))


def refuse_broken(entrants: Sequence[Entrant], conditions: BotConditions) -> None:
    """Raise BrokenBots for all the bots that cannot start, or whose own folder is missing."""
    directory = folder_here(conditions.directory)
    failures = {
        bot.name: StartFailure(f"there is no folder {shell_quoted(bot.folder)}")
        for bot in entrants
        if bot.folder and not os.path.isdir(bot.folder_in(directory) or "")
    }
    try:
        check_start([bot for bot in entrants if bot.name not in failures], conditions)
    except BadInput as error:
        if not (found := _failures_in(error.message, entrants)):
            raise  # It is about the time limits.
        failures |= found
    if failures:
        in_order = {bot.name: failures[bot.name] for bot in entrants if bot.name in failures}
        broken = BrokenBots("\n".join(map(_line, in_order, in_order.values())))
        broken.failures = in_order
        raise broken


def _line(name: str, failure: StartFailure) -> str:
    note = _LOG_NOTE + shell_quoted(failure.stderr_log) if failure.stderr_log else ""
    return f"the bot {name} cannot start: {failure.error}{note}"


def _failures_in(message: str, entrants: Sequence[Entrant]) -> dict[str, StartFailure]:
    """Take apart the message of `check_start`, whose lines are those of `_line`."""
    failures = {}
    for bot in entrants:
        prefix = _line(bot.name, StartFailure(""))
        for line in message.splitlines():
            if line.startswith(prefix):
                error, note, log = line.removeprefix(prefix).rpartition(_LOG_NOTE)
                failure = StartFailure(error, shlex.split(log)[0]) if note else StartFailure(log)
                failures[bot.name] = failure
    return failures
