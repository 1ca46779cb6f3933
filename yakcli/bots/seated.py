"""Built-in bots as players in ordinary games, or as stand-ins for people."""

from collections.abc import Callable, Iterable, Sequence

from yakcli.bots.strategies import NAMES, strategy_named
from yakcli.core.errors import BadFile, BadInput
from yakcli.core.family import Ruleset, Seat
from yakcli.core.moves import Move, Moves
from yakcli.core.text import distinct, name_key, quoted, shell_quoted
from yakcli.engine.game import Game
from yakcli.system.progress import Progress

SEAT_PREFIX = "bot:"
_ONLY_BUILT_IN = "only a built-in bot can take a seat in a game"


def seats_for(players: Sequence[str], taken: Sequence[str] = ()) -> list[Seat]:
    """Make seats for names, where bot:NAME is a built-in bot."""
    people = [player for player in players if not player.startswith(SEAT_PREFIX)]
    bots = [player.removeprefix(SEAT_PREFIX) for player in players if player not in people]
    for bot in bots:
        if bot.endswith(".py"):
            raise BadInput(_ONLY_BUILT_IN, f"Try yours with: yak bot check {shell_quoted(bot)}")
        strategy_named(bot)
    seated = map(Seat, distinct(bots, taken=[*people, *taken]), bots)
    return [Seat(player) if player in people else next(seated) for player in players]


def name_warnings(seats: Sequence[Seat], named: int | None = None) -> list[str]:
    """Warn of names that are probably mistakes: only at seat index `named`, if given."""
    if named is None:
        problems = [_name_problem(seat, seats[:index]) for index, seat in enumerate(seats)]
    else:
        problems = [_name_problem(seats[named], [seat for seat in seats if seat != seats[named]])]
    return [problem for problem in problems if problem]


def _name_problem(seat: Seat, others: Sequence[Seat]) -> str | None:
    name, plain = quoted(seat.name), name_key(seat.name)
    if not seat.bot and (bot := plain.removeprefix(SEAT_PREFIX)) in NAMES:
        return f"{name} is a person here; to play against the bot, seat {SEAT_PREFIX}{bot}"
    if plain.endswith(".py"):
        return f"{name} is a person here; {_ONLY_BUILT_IN}"
    if plain.isdecimal():
        return f"{name} is one player's name, not a number of players; give a name for each"
    for other in others:
        if name_key(other.name) == plain:
            return f"{name} and {quoted(other.name)} are two players, with almost the same name"
    return None


def seated_bots(game: Game) -> list[str]:
    """List the names of a game's bots, or refuse a saved game with an unknown bot."""
    bots = [seat.bot for seat in game.setup.seats if seat.bot]
    try:
        for bot in bots:
            strategy_named(bot)
    except BadInput as error:
        raise BadFile(
            f"the game seats a bot that this yak does not have: {error.message}", error.hint
        ) from None
    return bots


def prepare(ruleset: Ruleset, bots: Iterable[str], progress: Progress) -> None:
    """Build whatever tables these bots need."""
    ruleset.require_playable()
    for strategy in [strategy_named(bot) for bot in dict.fromkeys(bots)]:
        if strategy.prepare:
            strategy.prepare(ruleset, progress)


def choose(bot: str, game: Game, entrant: int = 0) -> Move:
    strategy, moves = strategy_named(bot), game.position.legal_moves()
    return moves[0] if len(moves) == 1 else strategy.choose(game, entrant)


def play_seated(game: Game, stand_in: str | None = None) -> Game:
    """Let bots move until it is a person's move or, with a stand-in for people, to the end."""
    while not game.over and (bot := game.setup.seats[game.mover].bot or stand_in):
        game = game.apply(choose(bot, game))
    return game


def finish_turn(game: Game, bot: str) -> Game:
    """Let a bot play the rest of the current turn."""
    mover = game.mover, game.position.turn
    while (game.position.seat, game.position.turn) == mover:
        game = game.apply(choose(bot, game))
    return game


def built_in_driver(bot: str, entrant: int) -> Callable[[Game, Moves], int]:
    return lambda game, moves: moves.index(choose(bot, game, entrant))
