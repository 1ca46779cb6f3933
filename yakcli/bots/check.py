"""The check that a bot follows the protocol, made by playing a few games with it."""

import shlex
import time
from collections.abc import Sequence

from msgspec.structs import replace

from yakcli.analysis.grading import SeatPlay
from yakcli.analysis.losses import BotLosses, LossTotals, can_grade_quickly
from yakcli.analysis.progress import Progress
from yakcli.analysis.review import Decision
from yakcli.bots import seated
from yakcli.bots.entrants import Entrant
from yakcli.bots.process import BotConditions, BotProcess, check_start
from yakcli.bots.referee import built_in_driver, play_refereed, process_driver
from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset, Seat
from yakcli.core.moves import Move
from yakcli.core.result import Result
from yakcli.engine.bot_position import position_json
from yakcli.engine.game import Game, new_game

_GAME_COUNT = 20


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
    stderr_log: str | None = None  # A file with all its standard error, if it failed in a game.
    against_best_play: BotLosses | None = None  # None if solving the rules would be slow.


def check(
    entrant: Entrant,
    ruleset: Ruleset,
    rules_options: Sequence[str],
    conditions: BotConditions,
    progress: Progress,
) -> BotCheck:
    """Play a bot against `random` until it fails or has played enough games.

    `rules_options` are the CLI arguments that select the ruleset, such as ["-r", "yahtzee"].
    """
    result = BotCheck(name=entrant.name, rules=ruleset.rules.name)
    try:
        check_start([entrant], conditions)
    except BadInput as error:
        return replace(result, cause="start", problem=str(error))
    plays: list[SeatPlay] = []
    games_at_decisions: list[Game] = []
    seconds: list[float] = []  # The time that each answer took.
    with BotProcess(entrant, conditions) as bot:
        ask = process_driver(bot)
        if entrant.built_in:
            seated.prepare(ruleset, [entrant.built_in], progress)
            ask = built_in_driver(entrant.built_in, entrant=0)

        def timed(game: Game, moves: Sequence[Move]) -> int:
            games_at_decisions.append(game)
            started = time.monotonic()
            choice = ask(game, moves)
            seconds.append(time.monotonic() - started if entrant.built_in else bot.seconds_taken)
            return choice

        lineup = [(Seat("bot"), timed), (Seat("random"), built_in_driver("random", entrant=1))]
        for seed in range(_GAME_COUNT):
            seats, drivers = zip(*lineup, strict=True)
            game, choices, forfeits = play_refereed(new_game(ruleset, seats, seed), drivers)
            plays.append(_play_of(game, choices))
            progress("Checking", len(plays), _GAME_COUNT)
            if forfeits:
                break
            lineup.reverse()
    result = replace(
        result,
        ok=not forfeits,
        games=len(plays),
        decisions=len(seconds),
        slowest=max(seconds[1:], default=0.0),
        stderr=bot.stderr[-2000:].decode(errors="replace"),
    )
    if forfeits:
        failed_game = games_at_decisions[-1]
        return replace(
            result,
            cause=forfeits[0].cause,
            problem=forfeits[0].detail,
            position=position_json(failed_game, failed_game.position.legal_moves()),
            stderr_log=bot.save_stderr(),
        )
    if not can_grade_quickly(ruleset):
        return result
    totals = LossTotals(entrant.name, ruleset, progress)
    totals.add(plays)

    def hint_command(game: int, decision: Decision, position: Sequence[str]) -> str:
        return shlex.join(["yak", "hint", *rules_options, *position])

    return replace(result, against_best_play=totals.result(hint_command))


def _play_of(game: Game, choices: list[list[int]]) -> SeatPlay:
    seed, seat = game.setup.seed, game.names.index("bot")
    return SeatPlay(seed + 1, seed, seat, choices[seat], game.position.totals[seat], lambda: game)
