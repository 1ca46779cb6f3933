"""The bot `random` takes any legal move, as the game's seed decides."""

from yakcli.analysis.coach import AtRandom
from yakcli.bots.strategies.strategy import Strategy
from yakcli.core import rng
from yakcli.core.moves import Move
from yakcli.engine.game import Game


def _choose(game: Game, entrant: int) -> Move:
    moves, seed = game.position.legal_moves(), game.setup.seed + rng.salt(entrant)
    return moves[rng.word(seed, rng.BOT, game.position.rng_counter) % len(moves)]


STRATEGY = Strategy(summary="any legal move", choose=_choose, solo=AtRandom())
