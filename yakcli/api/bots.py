"""Listing the built-in bots, and checking a bot of your own.

These are apart from tournament.py so that `yak bot list` does not import NumPy.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import msgspec

from yakcli.analysis.progress import Progress
from yakcli.api import arguments
from yakcli.api.arguments import Path, Rules, as_float
from yakcli.bots.strategies import summaries
from yakcli.core.result import Result

if TYPE_CHECKING:
    from yakcli.bots.check import BotCheck

TIMEOUT = 2.0  # Seconds for each answer.
STARTUP = 5.0  # Extra seconds for a process's first answer.


class BuiltInBot(Result, frozen=True):
    """A built-in bot's name, and how it plays."""

    name: str
    plays: str


def list_bots() -> tuple[BuiltInBot, ...]:
    """Return the built-in bots, as `yak bot list` does."""
    return tuple(BuiltInBot(name, plays) for name, plays in summaries().items())


def check_bot(
    bot: Path,
    *,
    timeout: float = TIMEOUT,
    startup: float = STARTUP,
    rules: Rules | None = None,
    settings: Sequence[str] = (),
    progress: Progress | None = None,
) -> BotCheck:
    """Test that a bot follows the protocol, and grade its moves, as `yak bot check` does.

    A bot that fails is not an error: the result's `ok` is False, and its `problem` says why.

    Args:
        bot: A FILE.py, a command or the name of a built-in bot.
        timeout: The seconds that the bot has for an answer.
        startup: The extra seconds for its first answer.
        rules, settings: As for `new_game`. For a dict, suggested commands say RULES.toml.
        progress: Called as `progress(label, done, total)`.

    Raises:
        BadInput: The command, the rules or a time limit is not valid.
        YakError: The machine failed, so that the bot could not be judged.

    Example:
        result = check_bot("mine.py", rules="yahtzee")
        print(result.against_best_play.loss if result.ok else result.problem)
    """
    from yakcli.bots.check import check
    from yakcli.bots.entrants import read_entrants
    from yakcli.bots.process import BotConditions

    settings = arguments.as_settings(settings)
    ruleset = arguments.as_ruleset(rules, settings)
    (entrant,) = read_entrants([arguments.as_path("bot", bot, "a name, a command or a path")])
    conditions = BotConditions(
        rules=msgspec.json.encode(ruleset.rules),
        timeout=as_float("timeout", timeout),
        startup=as_float("startup", startup),
    )
    cli_arguments = []
    if rules:
        cli_arguments += ["-r", "RULES.toml" if isinstance(rules, Mapping) else os.fspath(rules)]
    for setting in settings:
        cli_arguments += ["--set", setting]
    return check(entrant, ruleset, cli_arguments, conditions, arguments.as_progress(progress))
