"""The compliance check plays a few real games with a bot, and says what to fix."""

import shlex
import time
from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from yakcli.analysis.families import coach_of
from yakcli.analysis.losses import BotLosses, LossFinder, can_grade_unasked, whole_decisions
from yakcli.analysis.progress import Progress
from yakcli.analysis.review import Decision
from yakcli.bots import seated
from yakcli.bots.entrants import Entrant
from yakcli.bots.process import BotProcess, Conditions, check_start
from yakcli.bots.referee import built_in, external, referee
from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset, Seat
from yakcli.core.moves import Move
from yakcli.engine.bot_position import position_json
from yakcli.engine.game import Game, new_game

GAMES = 20


class Verdict(Struct):
    name: str
    ok: bool = False
    games: int = 0
    decisions: int = 0
    slowest: float = 0.0  # Seconds, leaving out the first answer.
    cause: str | None = None
    problem: str | None = None
    position: object = None  # The one that it failed on.
    stderr: str = ""
    stderr_log: str | None = None  # The path of all of it, if the bot failed in a game.
    against_best_play: BotLosses | None = None  # Left out if it would need a long solve.


def check(
    entrant: Entrant,
    ruleset: Ruleset,
    rules_options: Sequence[str],
    conditions: Conditions,
    progress: Progress,
) -> Verdict:
    """`rules_options` are the words of a command line that give the ruleset."""
    verdict, games = Verdict(entrant.name), []
    try:
        check_start([entrant], conditions)
    except BadInput as error:
        verdict.cause, verdict.problem = "start", str(error)
        return verdict
    with BotProcess(entrant, conditions) as bot:
        ask = external(bot)
        if entrant.built_in:
            seated.prepare(ruleset, [entrant.built_in], progress)
            ask = built_in(entrant.built_in, 0)
        asked: Game | None = None

        def timed(game: Game, moves: Sequence[Move]) -> int:
            nonlocal asked
            asked, started = game, time.monotonic()
            choice = ask(game, moves)
            if verdict.decisions:
                taken = time.monotonic() - started if entrant.built_in else bot.seconds_taken
                verdict.slowest = max(verdict.slowest, taken)
            verdict.decisions += 1
            return choice

        lineup = [(Seat("bot"), timed), (Seat("random"), built_in("random", 1))]
        while verdict.games < GAMES and not verdict.cause:
            seats, drivers = zip(*lineup[:: -1 if verdict.games % 2 else 1], strict=True)
            game, _, forfeits = referee(new_game(ruleset, seats, verdict.games), drivers)
            games.append(game)
            verdict.games += 1
            progress("Checking", verdict.games, GAMES)
            if forfeits and asked:
                verdict.cause, verdict.problem = forfeits[0].cause, forfeits[0].detail
                verdict.position = position_json(asked, asked.position.legal_moves())
    verdict.ok, verdict.stderr = not verdict.cause, bot.stderr[-2000:].decode(errors="replace")
    if not verdict.ok:
        verdict.stderr_log = bot.save_stderr()
    elif can_grade_unasked(ruleset):
        finder = LossFinder(entrant.name)
        for number, game in enumerate(games, 1):
            decisions = whole_decisions(game, progress)[game.names.index("bot")]
            finder.add(decisions or [], number, partial(_hint_command, game, rules_options))
        verdict.against_best_play = finder.result()
    return verdict


def _hint_command(game: Game, rules_options: Sequence[str], decision: Decision) -> str:
    spec = coach_of(game.ruleset).spec_of(dict(game.plays())[decision.number].before.position)
    return shlex.join(["yak", "hint", *rules_options, *spec.options()])
