"""A strategy is the way in which a built-in bot picks its moves."""

from collections.abc import Callable

from msgspec import Struct

from yakcli.analysis.coach import SoloPlay
from yakcli.analysis.families import evaluator_for
from yakcli.analysis.goals import Goal
from yakcli.analysis.progress import Progress
from yakcli.analysis.ranking import best_of
from yakcli.core.family import Ruleset
from yakcli.core.moves import Move
from yakcli.engine.game import Game


def _need_nothing(ruleset: Ruleset, progress: Progress) -> None:
    pass


class Strategy(Struct, frozen=True, kw_only=True):
    summary: str  # What it plays, for `yak bot list`.
    # It is asked only when several moves are legal. The number tells a tournament's entrants apart.
    choose: Callable[[Game, int], Move]
    prepare: Callable[[Ruleset, Progress], None] = _need_nothing  # Slow work, done beforehand.
    # How a batch plays its seat apart from the others. With None, the engine plays each move.
    solo: SoloPlay | None = None


def playing_for(goal: Goal, summary: str, solo: SoloPlay | None) -> Strategy:
    """Make the strategy that takes the best move for a goal, and the first of equals."""
    return Strategy(
        summary=summary,
        choose=lambda game, _: best_of(evaluator_for(game.ruleset, goal).rank(game.position)).move,
        prepare=lambda ruleset, progress: evaluator_for(ruleset, goal).prepare(progress),
        solo=solo,
    )
