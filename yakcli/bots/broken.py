"""The check that bots can start, which gives the reason for each one that cannot."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing

from msgspec import Struct

from yakcli.bots.answers import BotError
from yakcli.bots.entrants import Entrant
from yakcli.bots.launch import CannotRun, Launch, folder_here, platform
from yakcli.bots.process import SECONDS_TO_EXIT, BotConditions, BotProcess, where_stuck
from yakcli.bots.strategies import NAMES
from yakcli.core.errors import BadInput, SystemFailure, option
from yakcli.core.text import nearest, quoted, shell_quoted
from yakcli.system.children import Deadline

MAX_STARTED_AT_ONCE = 32  # Each takes five open files, and macOS allows 256 by default.
_PROBE = Entrant("probe", "command", platform.TRIVIAL_BOT, "/")


class StartFailure(Struct, frozen=True):
    """Why a bot cannot start."""

    error: str
    stderr_log: str | None = None  # A temporary file, on the machine that tried to start it.


class BrokenBots(BadInput):
    """The refusal of bots that cannot start. `failures` has each one's, by name."""

    failures: Mapping[str, StartFailure]


def refuse_broken(entrants: Sequence[Entrant], conditions: BotConditions) -> None:
    """Raise BrokenBots for all the bots that cannot start, or whose own folder is missing."""
    directory = folder_here(conditions.directory)
    failures = {
        bot.name: StartFailure(f"there is no folder {shell_quoted(bot.folder)}")
        for bot in entrants
        if bot.folder and not os.path.isdir(bot.folder_in(directory) or "")
    }
    to_start = [bot for bot in entrants if not bot.built_in and bot.name not in failures]
    if to_start:
        _run_probe(conditions)
    for first in range(0, len(to_start), MAX_STARTED_AT_ONCE):
        group = to_start[first : first + MAX_STARTED_AT_ONCE]
        failures |= _start_together([BotProcess(bot, conditions) for bot in group])
    if failures:
        in_order = {bot.name: failures[bot.name] for bot in entrants if bot.name in failures}
        broken = BrokenBots("\n".join(map(_line, in_order, in_order.values())))
        broken.failures = in_order
        raise broken


def _line(name: str, failure: StartFailure) -> str:
    log = failure.stderr_log
    note = f". Its standard error is in {shell_quoted(log)}" if log else ""
    return f"the bot {name} cannot start: {failure.error}{note}"


def _start_together(bots: Sequence[BotProcess]) -> dict[str, StartFailure]:
    """Find the bots that cannot be run, or that exit before they are asked anything."""
    launches: dict[BotProcess, Launch] = {}
    failures = {}
    with ExitStack() as running:
        for bot in bots:
            running.callback(bot.close)
            try:
                launches[bot] = bot.start()
                launches[bot].await_host()
            except CannotRun as error:
                failures[bot.entrant.name] = StartFailure(_explain_cannot_run(bot, str(error)))
        deadline = Deadline(SECONDS_TO_EXIT)
        for bot, launch in launches.items():
            if problem := _start_problem(bot, launch, deadline):
                bot.stop()  # This raises SystemFailure if the system was the cause.
                failures[bot.entrant.name] = StartFailure(problem, bot.save_stderr())
    return failures


def _run_probe(conditions: BotConditions) -> None:
    """Run a trivial bot of yak's own, whose failure cannot be blamed on any entrant."""
    try:
        with closing(BotProcess(_PROBE, conditions)) as probe:
            probe.ask(b"\n")
    except (BotError, SystemFailure) as error:
        if isinstance(error, BotError) and error.cause == "timeout":
            limits = f"{option('timeout')} and {option('startup')}"
            raise BadInput(f"{limits} leave too little time for any bot to start") from None
        raise SystemFailure(f"not even a trivial bot of yak's own can run: {error}") from None


def _start_problem(bot: BotProcess, launch: Launch, deadline: Deadline) -> str | None:
    if bot.entrant.kind != "python":
        status = launch.exit_status(deadline)
        return None if status is None else bot.explain_exit(launch, status)
    limit = bot.conditions.timeout + bot.conditions.startup
    bot.end_input()  # Its host then loads it and exits with 0.
    if (status := launch.exit_status(Deadline(limit))) is None:
        if launch.program.is_readable(0):  # It has loaded, but a thread of its own keeps running.
            return None
        return f"it did not load in {limit:g} s (see {option('startup')}){where_stuck(launch)}"
    return bot.explain_exit(launch, status) if status else None


def _explain_cannot_run(bot: BotProcess, reason: str) -> str:
    program = bot.entrant.command[0]
    if program.endswith(".toml"):
        return f"{reason}; a roster must be given with {option('roster')}"
    if program in bot.entrant.files_in(bot.conditions.directory):
        return (
            f"{quoted(program)} cannot be run; "
            f'give the command that runs it, as in "node bot.js", or {platform.HOW_TO_RUN}'
        )
    guess = nearest(program, NAMES)
    return f"{reason}; did you mean {guess}?" if guess else reason
