"""The built-in bots."""

from collections.abc import Callable

from msgspec import Struct

from yakcli.coach.base import evaluator_for
from yakcli.core import rng
from yakcli.core.dice import BLANK
from yakcli.core.errors import BadInput
from yakcli.core.family import Ruleset
from yakcli.core.moves import PASS, Move, Roll
from yakcli.core.result import Result
from yakcli.core.text import quoted, suggestion
from yakcli.engine.game import Game
from yakcli.solver.batch import AtRandom, SoloStrategy
from yakcli.solver.goals import Goal, Points, PointsThisTurn, Win
from yakcli.solver.ranking import best_of
from yakcli.system.progress import Progress

# How `easy` feels at a decision. It is as likely to be in each mood.
_MOODS = "attentive", "hasty", "distracted"


class BotStrategy(Struct, frozen=True, kw_only=True):
    """How a built-in bot picks its moves."""

    summary: str  # What it plays, for `yak bot list`.
    # Called only when several moves are legal. The number tells a tournament's entrants apart.
    choose: Callable[[Game, int], Move]
    prepare: Callable[[Ruleset, Progress], None] | None = None  # Slow work, done beforehand.
    # How a batch plays its seat independently. With None, the engine plays each move.
    solo: SoloStrategy | None = None


def _strategy_for_goal(goal: Goal, summary: str, solo: SoloStrategy | None) -> BotStrategy:
    """Make the strategy that takes the best move for a goal, or the first of several that tie."""
    return BotStrategy(
        summary=summary,
        choose=lambda game, _: best_of(evaluator_for(game.ruleset, goal).rank(game.position)).move,
        prepare=lambda ruleset, progress: evaluator_for(ruleset, goal).prepare(progress),
        solo=solo,
    )


def _random_below(limit: int, game: Game, entrant: int) -> int:
    """Return a number for this decision, as the game's seed decides."""
    seed = game.setup.seed + rng.salt(entrant)
    return rng.random_u64(seed, rng.BOT, game.position.rng_counter) % limit


def _choose_at_random(game: Game, entrant: int) -> Move:
    moves = game.position.legal_moves()
    return moves[_random_below(len(moves), game, entrant)]


def _choose_carelessly(game: Game, entrant: int) -> Move:
    """Collect the commonest face, but often stop too soon or overlook a die.

    This reads only the legal moves, so it needs no table and plays rules of any size.
    """
    moves = game.position.legal_moves()
    points = {move: gain for move in moves if (gain := move.to_json().points) is not None}
    holds = {move.hold or (): move for move in moves if isinstance(move, Roll)}
    if not points and not holds:  # It cannot resist a card, and plays it on any dice.
        plays = [move for move in moves if move != PASS]
        return plays[_random_below(len(plays), game, entrant)]
    best = max(points, key=points.__getitem__, default=PASS)
    if not holds:
        return best
    dice, mood = max(holds, key=len), _MOODS[_random_below(len(_MOODS), game, entrant)]
    face = max(dice, key=lambda face: (face != BLANK, dice.count(face), face))
    is_all_alike = dice.count(face) == len(dice)
    if gain := points.get(best):
        # Nobody misses dice that are all alike, or a box that pays more than the dice show.
        if is_all_alike or gain > sum(dice):
            return best
        if mood == "hasty":
            return next(move for move in points if points[move])
    if is_all_alike:
        return holds[()]
    overlooked = 1 if mood == "distracted" else 0
    return holds[(face,) * (dice.count(face) - overlooked)]


_STRATEGIES = {
    "random": BotStrategy(summary="any legal move", choose=_choose_at_random, solo=AtRandom()),
    "easy": BotStrategy(summary="like a careless person", choose=_choose_carelessly),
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


def strategy_named(name: str) -> BotStrategy:
    if name not in NAMES:
        raise BadInput(f"there is no built-in bot {quoted(name)}", suggestion(name, NAMES))
    return _STRATEGIES[name]


def summaries() -> dict[str, str]:
    return {name: strategy_named(name).summary for name in NAMES}


class BuiltInBot(Result, frozen=True):
    """A built-in bot's name, and how it plays."""

    name: str
    plays: str


def list_bots() -> tuple[BuiltInBot, ...]:
    """Return the built-in bots, as `yak bot list` does."""
    return tuple(BuiltInBot(name, plays) for name, plays in summaries().items())
