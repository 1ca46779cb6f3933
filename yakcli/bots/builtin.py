"""The built-in bots, and their seats in ordinary games."""

from collections.abc import Iterable, Sequence

from yakcli.analysis.coach import Progress, best_of, coach_for
from yakcli.core import generator
from yakcli.core.errors import BadFile, BadInput
from yakcli.core.moves import Move
from yakcli.core.protocol import Ruleset, Seat
from yakcli.core.text import distinct, quoted, suggestion
from yakcli.engine.game import Game

BOTS = {
    "random": "any legal move",
    "greedy": "the most expected points this turn",
    "optimal": "the most expected points on the card",
}
SEAT_PREFIX = "bot:"


def check_bot(name: str) -> str:
    if name not in BOTS:
        raise BadInput(f"there is no built-in bot {quoted(name)}", suggestion(name, BOTS))
    return name


def seats_for(players: Sequence[str]) -> list[Seat]:
    """Seats for names, where bot:NAME is a built-in bot."""
    people = [player for player in players if not player.startswith(SEAT_PREFIX)]
    bots = [
        check_bot(player.removeprefix(SEAT_PREFIX)) for player in players if player not in people
    ]
    seated = map(Seat, distinct(bots, taken=people), bots)
    return [Seat(player) if player in people else next(seated) for player in players]


def seated_bots(game: Game) -> list[str]:
    try:
        return [check_bot(seat.bot) for seat in game.setup.seats if seat.bot]
    except BadInput as error:
        raise BadFile(
            f"the game seats a bot that this yak does not have: {error.message}", error.hint
        ) from None


def prepare(ruleset: Ruleset, bots: Iterable[str], progress: Progress) -> None:
    """Build whatever tables these bots need."""
    ruleset.require_an_end()
    for bot in sorted(set(map(check_bot, bots)) - {"random"}, reverse=True):
        coach_for(ruleset).prepare(progress, greedy=bot == "greedy")


def choose(bot: str, game: Game, entrant: int = 0) -> Move:
    moves = game.position.legal_moves()
    if len(moves) == 1:
        return moves[0]
    if bot == "random":
        seed = game.setup.seed + generator.salt(entrant)
        return moves[generator.word(seed, generator.BOT, game.position.rng_counter) % len(moves)]
    return best_of(coach_for(game.ruleset).rank(game.position, bot == "greedy")).move


def play_seated(game: Game, stand_in: str | None = None) -> Game:
    """Let bots move until it is a person's move; with a stand-in for people, to the end."""
    while not game.over and (bot := game.setup.seats[game.mover].bot or stand_in):
        game = game.apply(choose(bot, game))
    return game


def finish_turn(game: Game, bot: str) -> Game:
    mover = game.mover, game.position.turn
    while (game.position.seat, game.position.turn) == mover:
        game = game.apply(choose(bot, game))
    return game
