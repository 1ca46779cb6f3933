"""The check that a bot follows the protocol, made by playing a few games with it."""

import pathlib
import time
from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from msgspec.structs import replace

from yakcli.bots import STARTUP, TIMEOUT, seated
from yakcli.bots.broken import BrokenBots, refuse_broken
from yakcli.bots.entrants import Entrant, read_entrants, read_roster
from yakcli.bots.process import MAX_STDERR_BYTES, BotProcess, process_driver
from yakcli.bots.seated import built_in_driver
from yakcli.coach.losses import BotLosses, LossTotals, can_grade_quickly
from yakcli.core import arguments
from yakcli.core.arguments import Path
from yakcli.core.errors import BadInput, option
from yakcli.core.moves import Moves
from yakcli.core.result import Result
from yakcli.core.text import find_name, quoted, suggestion
from yakcli.engine.bot_position import position_json
from yakcli.engine.game import Game
from yakcli.games.arguments import Rules, Settings
from yakcli.runner.chunks import Chunk, LocalBot, split
from yakcli.runner.games import play_games
from yakcli.simulation.api import Trial, as_trial
from yakcli.system.pools import Pool
from yakcli.system.progress import Progress, WorkDone

_GAMES_AT_ONCE = 200  # This bounds memory.
_STDERR_BYTES_SHOWN = 4000


class BotCheck(Result, frozen=True):
    """The outcome of `yak bot check`. If `ok` is False, `cause` and `problem` say why."""

    name: str
    rules: str
    ok: bool = False
    games: int = 0
    decisions: int = 0
    slowest: float = 0.0  # Seconds, leaving out the first answer.
    cause: str | None = None  # "start", or a cause of forfeits such as "timeout".
    problem: str | None = None  # What went wrong, as a sentence.
    position: object = None  # The position that the bot failed on.
    stderr: str = ""  # The end of the bot's standard error.
    stderr_log: str | None = None  # A file with its standard error, if it failed.
    against_best_play: BotLosses | None = None  # None if solving the rules would be slow.


class RosterCheck(Result, frozen=True):
    """The outcome of `yak bot check --roster`, which is `ok` if every bot is."""

    rules: str
    ok: bool
    bots: tuple[BotCheck, ...]


@overload
def check_bot(bot: Path, **options: Any) -> BotCheck: ...
@overload
def check_bot(bot: None = None, **options: Any) -> RosterCheck: ...
def check_bot(  # type: ignore[misc]
    bot: Path | None = None,
    *,
    roster: Path | None = None,
    games: int = 20,
    timeout: float = TIMEOUT,
    startup: float = STARTUP,
    rules: Rules | None = None,
    settings: Settings = (),
    progress: Progress | None = None,
) -> BotCheck | RosterCheck:
    """Test that a bot follows the protocol, and grade its moves, as `yak bot check` does.

    A bot that fails is not an error: the result's `ok` is False, and its `problem` says why.

    Args:
        bot: A FILE.py, a command or the name of a built-in bot. With `roster`, a name in it.
        roster: A TOML file of bots. Without `bot`, the result's `bots` has the check of each.
        games: How many games a bot plays.
        timeout: The seconds that the bot has for an answer.
        startup: The extra seconds for its first answer.
        rules, settings: As for `new_game`.
        progress: Called as `progress(label, done, total)`.

    Raises:
        BadInput: The command, the roster, the rules or a limit is not valid.
        YakError: The machine failed, so that the bot could not be judged.

    Example:
        result = check_bot("mine.py", rules="yahtzee")
        print(result.against_best_play.loss if result.ok else result.problem)
    """
    trial = as_trial(rules, settings, games, timeout, startup, progress)
    spec = None if bot is None else arguments.as_path("bot", bot, "a name, a command or a path")
    if roster is not None:
        entrants: Sequence[Entrant] = read_roster(arguments.as_path("roster", roster)).bots
    elif spec is None:
        raise BadInput(f"name the bot to check, or give {option('roster')}")
    else:
        entrants = read_entrants([spec])
    if spec is not None:
        return _check(entrants[0] if roster is None else _entry_named(spec, entrants), trial)
    # They play one at a time, so that none is slowed by another.
    bots = tuple(_check(entrant, trial) for entrant in entrants)
    return RosterCheck(trial.ruleset.rules.name, all(bot.ok for bot in bots), bots)


def _entry_named(typed: str, entrants: Sequence[Entrant]) -> Entrant:
    names = [entrant.name for entrant in entrants]
    if (name := find_name(typed, names)) is None:
        raise BadInput(f"the roster has no bot {quoted(typed)}", suggestion(typed, names))
    return entrants[names.index(name)]


def _check(entrant: Entrant, trial: Trial) -> BotCheck:
    """Have a bot play `random` until it fails or has played enough."""
    label = f"Checking {entrant.name}"
    result = BotCheck(name=entrant.name, rules=trial.ruleset.rules.name)
    trial.progress(label, 0, trial.games)
    try:
        refuse_broken([entrant], trial.conditions)
    except BrokenBots as broken:
        failure = broken.failures[entrant.name]
        log = failure.stderr_log
        return replace(
            result,
            cause="start",
            problem=f"the bot {entrant.name} cannot start: {failure.error}",
            stderr=_end_of(pathlib.Path(log).read_bytes()) if log else "",
            stderr_log=log,
        )
    except BadInput as error:
        return replace(result, cause="start", problem=str(error))
    seated.prepare(trial.ruleset, filter(None, [entrant.built_in]), trial.progress)
    with BotProcess(entrant, trial.conditions) as bot:
        result = _play(trial, _TimedDriver(bot), result, label)
    log = None if result.ok else bot.save_stderr()
    return replace(result, stderr=_end_of(bot.stderr), stderr_log=log)


def _play(trial: Trial, driver: "_TimedDriver", result: BotCheck, label: str) -> BotCheck:
    is_graded = can_grade_quickly(trial.ruleset)
    losses = LossTotals(result.name, trial.ruleset, trial.progress) if is_graded else None
    chunks = (_chunk(trial, driver, part) for part in split(range(trial.games), _GAMES_AT_ONCE))
    for played in play_games(chunks, Pool(), WorkDone(trial.progress, label, trial.games)):
        result = replace(result, decisions=driver.asked, slowest=driver.slowest)
        if played.forfeits:
            ((index, (forfeit,)),) = played.forfeits.items()
            failed = played.replay(index)
            return replace(
                result,
                games=played.chunk.numbers[index] + 1,
                cause=forfeit.cause,
                problem=forfeit.detail,
                position=position_json(failed, failed.position.legal_moves()),
            )
        if losses:
            losses.add(played.plays_of(0))
    graded = losses.result(trial.hint_command) if losses else None
    return replace(result, ok=True, games=trial.games, against_best_play=graded)


def _chunk(trial: Trial, driver: "_TimedDriver", numbers: range) -> Chunk:
    """Return some games. Each has its number as its seed, and the bots take turns to start."""
    return Chunk(
        conditions=trial.conditions,
        bots=[LocalBot("bot", driver), Entrant("random", "builtin", ("random",))],
        numbers=numbers,
        seeds=lambda: np.array(numbers, np.uint64),
        seatings=np.add.outer(numbers, (0, 1)) % 2,
        recorded=len(numbers),
        stops_at_forfeit=True,
    )


class _TimedDriver:
    """A driver of the bot that keeps its slowest answer, and counts its answers."""

    def __init__(self, bot: BotProcess) -> None:
        self._bot, self._built_in = bot, bot.entrant.built_in
        self._ask = built_in_driver(self._built_in, 0) if self._built_in else process_driver(bot)
        self.asked, self.slowest = 0, 0.0

    def __call__(self, game: Game, moves: Moves) -> int:
        # A process keeps only its first output, so a talkative bot needs room for its traceback.
        del self._bot.stderr[: -MAX_STDERR_BYTES // 2]
        started = time.monotonic()
        choice = self._ask(game, moves)
        seconds = time.monotonic() - started if self._built_in else self._bot.seconds_taken
        if self.asked:  # The first answer includes the start.
            self.slowest = max(self.slowest, seconds)
        self.asked += 1
        return choice


def _end_of(stderr: bytes | bytearray) -> str:
    return stderr[-_STDERR_BYTES_SHOWN:].decode(errors="replace")
