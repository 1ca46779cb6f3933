"""The built-in bots."""

from collections.abc import Callable

from msgspec import Struct

from yakcli.analysis.coach import AtRandom, SoloStrategy, evaluator_for
from yakcli.analysis.goals import Goal, Points, PointsThisTurn, Win
from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import best_of
from yakcli.core import rng
from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset
from yakcli.core.moves import Move
from yakcli.core.text import quoted, suggestion
from yakcli.engine.game import Game


class Strategy(Struct, frozen=True, kw_only=True):
    """How a built-in bot picks its moves."""

    summary: str  # What it plays, for `yak bot list`.
    # Called only when several moves are legal. The number tells a tournament's entrants apart.
    choose: Callable[[Game, int], Move]
    prepare: Callable[[Ruleset, Progress], None] | None = None  # Slow work, done beforehand.
    # How a batch plays its seat independently. With None, the engine plays each move.
    solo: SoloStrategy | None = None


def _strategy_for_goal(goal: Goal, summary: str, solo: SoloStrategy | None) -> Strategy:
    """Make the strategy that takes the best move for a goal, or the first of several that tie."""
    return Strategy(
        summary=summary,
        choose=lambda game, _: best_of(evaluator_for(game.ruleset, goal).rank(game.position)).move,
        prepare=lambda ruleset, progress: evaluator_for(ruleset, goal).prepare(progress),
        solo=solo,
    )


def _choose_at_random(game: Game, entrant: int) -> Move:
    """Take any legal move, as the game's seed decides."""
    moves, seed = game.position.legal_moves(), game.setup.seed + rng.salt(entrant)
    return moves[rng.random_u64(seed, rng.BOT, game.position.rng_counter) % len(moves)]


_STRATEGIES = {
    "random": Strategy(summary="any legal move", choose=_choose_at_random, solo=AtRandom()),
    "greedy": _strategy_for_goal(
        PointsThisTurn(), "the most expected points this turn", solo=PointsThisTurn()
    ),
    "optimal": _strategy_for_goal(Points(), "the most expected points on the card", solo=Points()),
    "winner": _strategy_for_goal(Win(), "the best chance to win, exact in the endgame", solo=None),
    "perfect": _strategy_for_goal(
        Win(is_perfect=True), "the exact best chance in a solved duel", solo=None
    ),
}
NAMES = _STRATEGIES.keys()


def strategy_named(name: str) -> Strategy:
    if name not in NAMES:
        raise BadInput(f"there is no built-in bot {quoted(name)}", suggestion(name, NAMES))
    return _STRATEGIES[name]


def summaries() -> dict[str, str]:
    return {name: strategy_named(name).summary for name in NAMES}
