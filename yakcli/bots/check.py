"""The check that a bot follows the protocol, made by playing a few games with it."""

import shlex
import time
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from yakcli.analysis.coach import coach_of
from yakcli.analysis.losses import BotLosses, LossFinder, can_grade_quickly, fully_graded_decisions
from yakcli.analysis.progress import Progress
from yakcli.analysis.review import Decision
from yakcli.bots import seated
from yakcli.bots.entrants import Entrant
from yakcli.bots.process import BotProcess, Conditions, check_start
from yakcli.bots.referee import built_in, external, referee
from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset, Seat
from yakcli.core.moves import Move
from yakcli.core.result import Result
from yakcli.engine.bot_position import position_json
from yakcli.engine.game import Game, new_game

GAMES = 20


class BotCheck(Result, frozen=True):
    """The outcome of `yak bot check`. If `ok` is False, `cause` and `problem` say why."""

    name: str
    rules: str
    ok: bool = False
    games: int = 0
    decisions: int = 0
    slowest: float = 0.0  # Seconds, leaving out the first answer.
    cause: str | None = None
    problem: str | None = None
    position: object = None  # The one that it failed on.
    stderr: str = ""
    stderr_log: str | None = None  # The path of the whole text, if the bot failed in a game.
    against_best_play: BotLosses | None = None  # Left out if it would need a long solve.


def check(
    entrant: Entrant,
    ruleset: Ruleset,
    rules_options: Sequence[str],
    conditions: Conditions,
    progress: Progress,
) -> BotCheck:
    """Play a bot against `random` until it fails or has played enough games.

    `rules_options` are the words of a command line that give the ruleset.
    """
    result = BotCheck(name=entrant.name, rules=ruleset.rules.name)
    try:
        check_start([entrant], conditions)
    except BadInput as error:
        return replace(result, cause="start", problem=str(error))
    games: list[Game] = []
    asked: list[Game] = []  # The game as it stood at each of the bot's decisions.
    seconds: list[float] = []  # The time that each answer took.
    with BotProcess(entrant, conditions) as bot:
        ask = external(bot)
        if entrant.built_in:
            seated.prepare(ruleset, [entrant.built_in], progress)
            ask = built_in(entrant.built_in, 0)

        def timed(game: Game, moves: Sequence[Move]) -> int:
            asked.append(game)
            started = time.monotonic()
            choice = ask(game, moves)
            seconds.append(time.monotonic() - started if entrant.built_in else bot.seconds_taken)
            return choice

        lineup = [(Seat("bot"), timed), (Seat("random"), built_in("random", 1))]
        for seed in range(GAMES):
            seats, drivers = zip(*lineup, strict=True)
            game, _, forfeits = referee(new_game(ruleset, seats, seed), drivers)
            games.append(game)
            progress("Checking", len(games), GAMES)
            if forfeits:
                break
            lineup.reverse()
    result = replace(
        result,
        ok=not forfeits,
        games=len(games),
        decisions=len(seconds),
        slowest=max(seconds[1:], default=0.0),
        stderr=bot.stderr[-2000:].decode(errors="replace"),
    )
    if forfeits:
        return replace(
            result,
            cause=forfeits[0].cause,
            problem=forfeits[0].detail,
            position=position_json(asked[-1], asked[-1].position.legal_moves()),
            stderr_log=bot.save_stderr(),
        )
    if not can_grade_quickly(ruleset):
        return result
    finder = LossFinder(entrant.name)
    for number, game in enumerate(games, 1):
        decisions = fully_graded_decisions(game, progress)[game.names.index("bot")]
        finder.add(decisions or [], number, partial(_hint_command, game, rules_options))
    return replace(result, against_best_play=finder.result())


def _hint_command(game: Game, rules_options: Sequence[str], decision: Decision) -> str:
    spec = coach_of(game.ruleset).spec_of(dict(game.plays())[decision.number].before.position)
    return shlex.join(["yak", "hint", *rules_options, *spec.options()])
